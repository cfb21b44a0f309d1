//! Goes through a sentence clause by clause, keeping track of which things each is about.

use std::sync::Arc;

use super::claims::{Claim, Heard, Setting};
use super::clauses::Clause;
use super::evidence::Known;
use super::grounds::{About, Grounds};
use super::reading::Term;
use super::vocabulary::{Phrase, Role};
use crate::tool::Fact;

/// What earlier sentences leave to later ones.
#[derive(Default)]
pub struct Memory {
    /// The things of the latest sentence that named any. A claim about "it" must hold for each.
    pub focus: Vec<usize>,
    named: Vec<usize>,
    /// What a heading such as "Low:" says of each name under it.
    heading: Vec<Claim>,
    topic: Vec<Arc<Phrase>>,
    place: Option<Vec<String>>,
    /// What a name that stands alone is taken to share: "Tea is low, and so is rice".
    /// It is empty after a figure, which cannot be shared.
    latest: Option<Vec<Claim>>,
}

/// A thing, and the term that names it.
type Mention<'a> = (usize, &'a Term);

pub struct Judge<'a> {
    grounds: Grounds<'a>,
    clauses: &'a [Clause],
    memory: &'a mut Memory,
    /// The things that the current clause is about.
    group: Vec<Mention<'a>>,
    /// Nothing has been said of the group yet, so a further name joins it.
    is_group_open: bool,
    /// The members of the group of which nothing has been said, even in brackets.
    unspoken: Vec<Mention<'a>>,
    /// The sentence has a name or a pronoun, or is a line under a name, so it is not about the whole.
    is_about_things: bool,
    /// The facts given so far about one entry.
    entry: Vec<&'a Known>,
    named: Vec<usize>,
    pub informs: bool,
    pub faults: Vec<(&'a Clause, &'a Term)>,
}

impl<'a> Judge<'a> {
    pub fn hear(
        text: &str,
        clauses: &'a [Clause],
        grounds: Grounds<'a>,
        memory: &'a mut Memory,
    ) -> Self {
        let start = text.trim_start();
        let is_line = text[..text.len() - start.len()].contains('\n');
        let has_focus = !memory.focus.is_empty();
        if !is_line || memory.heading.is_empty() && has_focus {
            (memory.heading, memory.topic, memory.place) = Default::default();
        }
        // A line such as "Low" under a name is about that name, unless it is set as a title.
        let is_title = (is_line || start.starts_with('#') || text.ends_with("**"))
            && matches!(clauses, [only] if is_one_term(only) && (only.first_name().is_some() || !has_focus || start.starts_with('#')));
        let mut judge = Self {
            grounds,
            clauses,
            memory,
            group: Vec::new(),
            is_group_open: false,
            unspoken: Vec::new(),
            is_about_things: is_line && has_focus && start.starts_with(['-', '*', '•']),
            entry: Vec::new(),
            named: Vec::new(),
            informs: false,
            faults: Vec::new(),
        };
        for (index, clause) in clauses.iter().enumerate() {
            if let Err(term) = judge.clause(index, is_title) {
                judge.faults.push((clause, term));
            }
        }
        if !judge.named.is_empty() {
            judge.memory.focus = std::mem::take(&mut judge.named);
        }
        judge
    }

    fn clause(&mut self, index: usize, is_title: bool) -> Result<(), &'a Term> {
        let (clause, next) = (&self.clauses[index], self.clauses.get(index + 1));
        if let Some(start) = clause.terms.iter().position(|term| term.is(Role::Inquiry)) {
            return self.grounds.hear_inquiry(&clause.terms, start);
        }
        let mentions = mentions(clause);
        if !mentions.is_empty() {
            self.join_group(&mentions, clause)?;
        }
        self.is_about_things |= !mentions.is_empty() || clause.has(Role::Pronoun);

        let ends_in_colon = clause.stop == Some(':');
        let is_about_earlier = clause.has(Role::Pronoun) && !self.memory.focus.is_empty();
        let names_follow = next.map_or(self.group.is_empty(), |it| it.first_name().is_some());
        let is_heading = mentions.is_empty()
            && (is_title || ends_in_colon && names_follow && !is_about_earlier)
            && (self.group.is_empty() || !clause.has_number());
        let heard = self.hear_for_each(
            index,
            is_heading && !clause.has_number(),
            ends_in_colon || is_heading,
        )?;
        if is_heading && !heard.claims.is_empty()
            || heard.facts.iter().any(|it| it.counting.is_some())
        {
            self.open_heading(clause, &heard, &mentions)?;
        }
        self.remember(clause, heard, is_heading);

        if ends_in_colon && !mentions.is_empty() || is_title && self.memory.heading.is_empty() {
            (self.is_group_open, self.unspoken) = (false, Vec::new());
        }
        if clause.stop == Some(';') || next.is_none() {
            (self.is_group_open, self.entry) = (false, Vec::new());
            self.speak_for_the_unspoken(clause)?;
        }
        Ok(())
    }

    /// Makes these things the group, or adds them to it.
    fn join_group(&mut self, mentions: &[Mention<'a>], clause: &Clause) -> Result<(), &'a Term> {
        let is_headed = !self.memory.heading.is_empty();
        if !self.is_group_open || is_headed {
            self.speak_for_the_unspoken(clause)?;
            (self.group, self.entry) = Default::default();
            self.memory.place.take_if(|_| !is_headed && !self.named.is_empty());
        }
        self.is_group_open = true;
        for &(thing, term) in mentions {
            // An answer that skips the top of a ranking passes a lower entry off as the top.
            let skips = |ranking: &Vec<usize>| {
                let above = &ranking[..ranking.iter().position(|it| *it == thing).unwrap_or(0)];
                above.iter().any(|it| !self.memory.named.contains(it))
            };
            let mut labels = self.memory.heading.iter().filter(|it| !it.phrase.labels.is_empty());
            let fits = clause.has_label() || labels.all(|claim| self.holds_of(thing, claim));
            if !fits || self.grounds.evidence.rankings.iter().any(skips) {
                return Err(term);
            }
            self.group.push((thing, term));
            self.unspoken.push((thing, term));
            self.named.push(thing);
            self.memory.named.push(thing);
        }
        Ok(())
    }

    /// The clause must hold for each thing that it is about. A heading need only hold for one.
    fn hear_for_each(
        &self,
        index: usize,
        is_heading: bool,
        introduces: bool,
    ) -> Result<Heard<'a>, &'a Term> {
        let (clause, evidence) = (&self.clauses[index], self.grounds.evidence);
        let everything = || Vec::from_iter(0..evidence.things.len());
        let later_name = self.clauses[index..].iter().find_map(|it| it.first_name()?.things());
        let things = match (&self.group[..], later_name) {
            _ if is_heading => everything(),
            ([.., (last, _)], _) if clause.is_bracketed => vec![*last],
            ([], Some(later)) if !clause.has(Role::Pronoun) && !introduces => later.to_vec(),
            ([], _) if self.memory.focus.is_empty() => everything(),
            ([], _) => self.memory.focus.clone(),
            (group, _) => group.iter().map(|(thing, _)| *thing).collect(),
        };
        if things.is_empty() || !self.is_about_things || is_heading {
            let heard = self.grounds.hear(clause, About::Whole, self.setting(introduces));
            // "Nothing is in stock" is not proved by a list of what is out of it.
            let denies_all = clause.has(Role::Negation) && !is_heading && evidence.is_a_list();
            if heard.is_ok() || things.is_empty() || denies_all {
                return heard;
            }
        }
        if let Some(total) = self.hear_as_a_total(clause) {
            return Ok(total);
        }
        let about = if self.is_about_things { About::Named } else { About::Implied };
        let verdicts = things.iter().enumerate().map(|(turn, thing)| {
            // In "A and B are the best sellers", only A must be the very best.
            let follows = turn > 0 && self.group.len() > 1 && clause.has_label();
            self.grounds.hear(clause, about(*thing), self.setting(introduces || follows))
        });
        let verdict =
            verdicts.reduce(|all, this| if is_heading { all.or(this) } else { all.and(this) });
        verdict.unwrap_or(Err(&clause.terms[0]))
    }

    /// Once every thing is named, "for a total of £9" is the sum of a figure that they all have.
    fn hear_as_a_total(&self, clause: &'a Clause) -> Option<Heard<'a>> {
        let things = &self.grounds.evidence.things;
        let follows_all = things.len() > 1 && (0..things.len()).all(|it| self.named.contains(&it));
        let says_total = clause.terms.iter().flat_map(|it| &it.keys).any(|key| key == "total");
        if !(follows_all && says_total && clause.first_name().is_none()) {
            return None;
        }
        let heard = self.grounds.hear(clause, About::Whole, self.setting(false)).ok()?;
        let is_summed = |sum: &&Known| things[0].facts.iter().any(|it| it.kind == sum.kind);
        heard.facts.iter().all(is_summed).then_some(heard)
    }

    /// From here on each name must fit the clause, as after "Low:" or "2 products are low".
    fn open_heading(
        &mut self,
        clause: &Clause,
        heard: &Heard<'a>,
        mentions: &[Mention<'a>],
    ) -> Result<(), &'a Term> {
        let is_counted = |cue: &&Arc<Phrase>| {
            heard.facts.iter().filter_map(|it| it.counting).any(|it| cue.means(it))
        };
        let counted = clause
            .claims()
            .filter(is_counted)
            .map(|it| Claim { phrase: it.clone(), is_denied: false });
        self.memory.heading = heard.claims.iter().cloned().chain(counted).collect();
        self.memory.latest = Some(self.memory.heading.clone());
        self.memory.topic = clause.claims().cloned().collect();
        let fits =
            |thing: usize| self.memory.heading.iter().all(|claim| self.holds_of(thing, claim));
        mentions.iter().find(|(thing, _)| !fits(*thing)).map_or(Ok(()), |(_, term)| Err(term))
    }

    fn remember(
        &mut self,
        clause: &Clause,
        Heard { claims, facts, place }: Heard<'a>,
        is_heading: bool,
    ) {
        if claims.is_empty() && facts.is_empty() {
            return;
        }
        self.informs |= !is_heading || clause.has_number();
        if place.is_some() && !clause.has_number() {
            self.memory.place = place;
        }
        self.entry.retain(|said| facts.iter().all(|it| it.kind != said.kind));
        self.entry.extend(facts);
        if clause.is_bracketed {
            // A figure in brackets does not free its name from a label that it would share.
            if self.memory.latest.as_ref().is_none_or(Vec::is_empty) {
                self.unspoken.pop();
            }
            return;
        }
        if !claims.is_empty() || !self.group.is_empty() {
            self.memory.latest = Some(claims);
        }
        if self.memory.topic.is_empty() {
            self.memory.topic = clause.claims().cloned().collect();
        }
        (self.is_group_open, self.unspoken) = (false, Vec::new());
    }

    /// A name of which its sentence says nothing takes on what was said last.
    fn speak_for_the_unspoken(&mut self, clause: &Clause) -> Result<(), &'a Term> {
        let Grounds { evidence, vocabulary, .. } = self.grounds;
        // "Prices:" says nothing of the names under it, where "On order:" does.
        let is_only_a_title = |Claim { phrase, .. }: &Claim| {
            phrase.labels.is_empty()
                && !phrase.kinds.iter().any(|it| vocabulary.kinds_without_figure.contains(it))
        };
        for (thing, term) in std::mem::take(&mut self.unspoken) {
            let heading = Some(&self.memory.heading).filter(|it| !it.is_empty());
            let shared = heading.or(self.memory.latest.as_ref());
            let fits = match shared {
                Some(claims) => {
                    !claims.is_empty()
                        && claims.iter().all(|it| is_only_a_title(it) || self.holds_of(thing, it))
                }
                None => !evidence.things[thing].has_label(Fact::MISSING),
            };
            // "Tea is here" says something, though none of its words is a claim.
            let mut rest = clause.terms.iter().skip_while(|it| it.span != term.span);
            if !fits || rest.any(is_verb) {
                return Err(term);
            }
            self.informs |= shared.is_some() || evidence.is_a_list();
        }
        Ok(())
    }

    fn holds_of(&self, thing: usize, claim: &Claim) -> bool {
        self.grounds.holds_of(thing, claim, Setting { is_exact: true, ..self.setting(true) })
    }

    fn setting(&self, is_heading: bool) -> Setting<'_> {
        let labels =
            self.clauses.iter().flat_map(Clause::claims).filter(|it| !it.labels.is_empty());
        Setting {
            question: self.grounds.question,
            topic: &self.memory.topic,
            place: self.memory.place.as_ref(),
            // The figures given so far may each be of another member of the group.
            entry: if self.group.len() > 1 { &[] } else { &self.entry },
            is_exact: self.clauses.iter().any(Clause::has_number) || labels.count() > 1,
            is_heading,
        }
    }
}

/// The things that a clause speaks of. What follows "more than" is only compared with.
fn mentions(clause: &Clause) -> Vec<Mention<'_>> {
    let terms =
        clause.terms.iter().take_while(|it| !it.phrase().is_some_and(|it| it.role.compares()));
    terms.flat_map(|term| term.things().into_iter().flatten().map(move |it| (*it, term))).collect()
}

fn is_verb(term: &Term) -> bool {
    term.spells(&["is", "are"])
}

fn is_one_term(clause: &Clause) -> bool {
    clause.terms.iter().filter(|it| !it.is(Role::Filler) || is_verb(it)).count() == 1
}
