//! Follows an answer through a result's sentences: it must use their words, in their order.

use super::super::clauses;
use super::super::reading::list_marker;
use super::super::tokens::tokenize;
use super::super::vocabulary::{Role, Vocabulary};
use super::{Word, terms, words};

/// An answer may not stop before one of these.
const CONDITIONS: [&str; 8] =
    ["if", "unless", "until", "except", "when", "only", "provided", "whenever"];

fn is_a_condition((word, _): &(Word, usize)) -> bool {
    word.key().is_some_and(|key| CONDITIONS.contains(&key))
}

/// One sentence of a result, after the heading or subject that it stands under.
#[derive(Default)]
struct Statement {
    /// Each with the number of its clause.
    words: Vec<(Word, usize)>,
    /// How many of the words say whom it is about.
    subject: usize,
    result: usize,
}

#[derive(Default)]
pub struct Prose {
    statements: Vec<Statement>,
    /// The statement that the answer is in, and how far it has come.
    position: Option<(usize, usize)>,
    /// The answer has named a subject and said nothing of it yet.
    is_unfinished: bool,
}

impl Prose {
    pub fn learn(&mut self, text: &str, result: usize, vocabulary: &Vocabulary) {
        let mut heading = Vec::new();
        for line in text.lines() {
            let is_item = line.starts_with([' ', '*'])
                || list_marker(&format!("\n{line}"), &tokenize(&format!("\n{line}"))) > 0;
            let line = format!("\n{line}");
            let clauses = clauses::split(terms(&line, vocabulary));
            for sentence in clauses.split_inclusive(|it| matches!(it.stop, Some('.' | '!' | '?'))) {
                let last =
                    self.statements.last().filter(|_| sentence[0].terms[0].is(Role::Pronoun));
                let mut said = match last {
                    Some(last) => last.words[..last.subject].to_vec(),
                    None if is_item => heading.clone(),
                    None => Vec::new(),
                };
                let lead = said.len();
                for (index, clause) in sentence.iter().enumerate() {
                    said.extend(words(clause, &line).into_iter().map(|word| (word, index + 1)));
                }
                if !is_item {
                    let is_heading = line.trim_end().ends_with(':');
                    heading = said
                        .iter()
                        .filter(|_| is_heading)
                        .map(|(word, _)| (word.clone(), 0))
                        .collect();
                }
                let names = said
                    .iter()
                    .take_while(|(word, clause)| matches!(word, Word::Name(_)) && *clause == 1)
                    .count();
                self.statements.push(Statement { words: said, subject: lead.max(names), result });
            }
        }
    }

    pub fn words(&self) -> impl Iterator<Item = &Word> {
        self.statements.iter().flat_map(|it| &it.words).map(|(word, _)| word)
    }

    pub fn has_conditions(&self) -> bool {
        self.statements.iter().flat_map(|it| &it.words).any(is_a_condition)
    }

    /// Whether the answer has stopped at "it is safe", in "it is safe unless …".
    pub fn has_a_condition_left(&self) -> bool {
        self.position.is_some_and(|(at, reached)| {
            self.statements[at].words[reached..].iter().any(is_a_condition)
        })
    }

    /// Whether a clause goes on where the last one ended, or starts a statement of its own.
    pub fn follow(&mut self, said: &[Word], question: &[Word], goes_on: bool) -> bool {
        let all = || 0..self.statements.len();
        let mut starts = Vec::new();
        if let Some((current, reached)) = self.position {
            for length in [reached, self.statements[current].subject] {
                starts.extend(
                    all()
                        .filter(|it| self.begin_alike(*it, current, length))
                        .map(|it| (it, length)),
                );
            }
        } else if let Some(first) = self.statements.first()
            && all().all(|it| self.begin_alike(it, 0, first.subject))
        {
            // "It" can only be the one subject that there is.
            starts.extend(all().map(|it| (it, first.subject)));
        }
        starts.extend(all().filter(|_| !self.is_unfinished).map(|it| (it, 0)));
        let followed = starts.into_iter().find_map(|(index, start)| {
            let end = self.statements[index].follow(start, said)?;
            let is_unfinished = start == 0
                && end < self.statements[index].words.len()
                && end <= self.statements[index].subject.max(1);
            (goes_on || !is_unfinished).then_some((index, end, is_unfinished))
        });
        let followed = followed.or_else(|| self.follow_as_asked(said, question));
        if let Some((index, end, is_unfinished)) = followed {
            (self.position, self.is_unfinished) = (Some((index, end)), is_unfinished);
        }
        followed.is_some()
    }

    fn begin_alike(&self, left: usize, right: usize, length: usize) -> bool {
        let start =
            |index: usize| self.statements[index].words.iter().take(length).map(|(word, _)| word);
        start(left).eq(start(right))
    }

    /// The question's words may open a clause, to name what was asked about. The result's clause must
    /// then follow whole, so that they take the place of none of its words.
    fn follow_as_asked(&self, said: &[Word], question: &[Word]) -> Option<(usize, usize, bool)> {
        let is_asked =
            |word: &&Word| word.key().is_some() && question.iter().any(|it| word.repeats(it));
        let asked = said.iter().take_while(is_asked).count();
        (1..=asked).filter(|_| !self.is_unfinished).find_map(|length| {
            let (name, rest) = said.split_at(length);
            self.statements.iter().enumerate().find_map(|(index, statement)| {
                let mut starts = [0]
                    .into_iter()
                    .chain(self.is_another_name(name, statement).then_some(statement.subject));
                let end = starts.find_map(|start| {
                    let end = statement.follow(start, rest).filter(|end| *end > start)?;
                    let is_whole = end - start <= rest.len() && statement.starts_a_clause(end);
                    (is_whole || start > 0).then_some(end)
                })?;
                Some((index, end, false))
            })
        })
    }

    /// "The patient in bed B7" is P-1042 if another result says both in one sentence.
    fn is_another_name(&self, name: &[Word], statement: &Statement) -> bool {
        let subject = statement.words[..statement.subject].iter().map(|(word, _)| word);
        statement.subject > 0
            && self.statements.iter().filter(|it| it.result != statement.result).any(|other| {
                let has = |word: &Word| other.words.iter().any(|(own, _)| word.repeats(own));
                let names =
                    other.words.iter().filter(|(word, _)| matches!(word, Word::Name(_))).count();
                let named = name.iter().filter(|word| matches!(word, Word::Name(_))).count();
                !has(&Word::Not)
                    && name.iter().chain(subject.clone()).all(has)
                    && names <= named + statement.subject
            })
    }
}

impl Statement {
    fn starts_a_clause(&self, at: usize) -> bool {
        at == 0 || self.words.get(at).is_none_or(|(_, clause)| *clause != self.words[at - 1].1)
    }

    /// Where a clause's only figure stands, with the unit after it. It may be said a little earlier
    /// or later, or left out.
    fn sole_figure(&self, clause: usize) -> Option<std::ops::Range<usize>> {
        let mut figures = (0..self.words.len())
            .filter(|at| self.words[*at].1 == clause && self.words[*at].0.is_figure());
        let at = figures.next().filter(|_| figures.next().is_none())?;
        let is_zero = matches!(self.words[at].0, Word::Number(value, _) if value.is_zero());
        let has_unit =
            !self.starts_a_clause(at + 1) && matches!(self.words[at].0, Word::Number(_, None));
        (!is_zero).then_some(at..at + 1 + usize::from(has_unit))
    }

    /// Where the statement has come to after `said`, if it says that from `at` on.
    fn follow(&self, mut at: usize, mut said: &[Word]) -> Option<usize> {
        let mut has_figure = false;
        while let Some(word) = said.first() {
            let clause = self.words.get(at.saturating_sub(1))?.1;
            let figure = self.sole_figure(clause).or(self
                .sole_figure(self.words.get(at).map_or(clause, |it| it.1))
                .filter(|it| it.start == at));
            let is_next = self.words.get(at).is_some_and(|(own, _)| word.repeats(own));
            let is_near = |it: &std::ops::Range<usize>| {
                at > 0 && (it.end <= at || it.start == at + 1 && said.len() > it.len())
            };
            let is_said = |it: &std::ops::Range<usize>| {
                it.len() <= said.len()
                    && self.words[it.clone()]
                        .iter()
                        .zip(said)
                        .all(|((own, _), word)| word.repeats(own))
            };
            let taken = match figure {
                _ if is_next => {
                    // A number is not said without its unit.
                    if self
                        .sole_figure(self.words[at].1)
                        .is_some_and(|it| it.start == at && !is_said(&it))
                        && said.len() > 1
                    {
                        return None;
                    }
                    at += 1;
                    1
                }
                Some(figure) if is_near(&figure) && is_said(&figure) => figure.len(),
                Some(figure) if figure.start == at && !word.is_figure() => {
                    at = figure.end;
                    0
                }
                _ => {
                    at = self.next_in_list(at, word).filter(|_| !has_figure)?;
                    0
                }
            };
            has_figure |= taken > 0 && word.is_figure();
            said = &said[taken..];
        }
        let clause = self.words.get(at.checked_sub(1)?)?.1;
        let mut rest = self.words[at..]
            .iter()
            .enumerate()
            .take_while(|(offset, (_, its))| *its == clause || *offset == 0);
        let is_denied_later = rest.any(|(offset, (word, its))| {
            *word == Word::Not && (*its == clause || self.starts_a_clause(at + offset + 1))
        });
        (!is_denied_later).then_some(at)
    }

    /// In "takes A and B", an answer may pass over A. What it passes over must be of the same shape.
    fn next_in_list(&self, at: usize, word: &Word) -> Option<usize> {
        let next = (at + 1..self.words.len()).find(|it| self.starts_a_clause(*it))?;
        let (skipped, own) = (&self.words[at..next], &self.words[next].0);
        let is_alike = std::mem::discriminant(&skipped[0].0) == std::mem::discriminant(own);
        let is_item = |(word, _): &(Word, usize)| !matches!(word, Word::Not | Word::Name(_));
        let follows_a_figure = self.words[..at]
            .iter()
            .any(|(word, clause)| word.is_figure() && *clause == skipped[0].1);
        (at > 0
            && is_alike
            && word.repeats(own)
            && skipped.iter().all(is_item)
            && !follows_a_figure)
            .then_some(next)
    }
}
