//! The keys of `AGENT_API_KEYS`, and what each may do.

use sha2::{Digest, Sha256};
use subtle::ConstantTimeEq;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Rights {
    AskAndRead,
    All,
}

/// Only digests are kept, so a key cannot be printed, and comparing does not reveal its length.
#[derive(Clone, Default)]
pub struct ApiKeys(Vec<([u8; 32], Rights)>);

impl ApiKeys {
    /// Reads `KEY,KEY:read,…`. An error gives a key's place in the list, never the key.
    pub fn parse(list: &str) -> Result<Self, String> {
        let entries = list.split(',').map(str::trim).filter(|entry| !entry.is_empty());
        let mut keys = Self::default();
        for (place, entry) in (1..).zip(entries) {
            let (key, rights) = match entry.strip_suffix(":read") {
                Some(key) => (key, Rights::AskAndRead),
                None => (entry, Rights::All),
            };
            // With colons allowed, a misspelt `:read` would make a key with every right.
            if key.is_empty() || !key.bytes().all(|byte| byte.is_ascii_graphic() && byte != b':') {
                return Err(format!(
                    "Key {place} of AGENT_API_KEYS is not valid. Write KEY or KEY:read, \
                     in ASCII without spaces or further colons, with commas between keys."
                ));
            }
            if keys.rights_of(key).is_some_and(|earlier| earlier != rights) {
                return Err(format!(
                    "Key {place} of AGENT_API_KEYS is listed both with and without :read. Keep one."
                ));
            }
            keys.0.push((Sha256::digest(key).into(), rights));
        }
        Ok(keys)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn rights_of(&self, key: &str) -> Option<Rights> {
        let given: [u8; 32] = Sha256::digest(key).into();
        let matching = self.0.iter().filter(|(known, _)| known[..].ct_eq(&given[..]).into());
        matching.fold(None, |_, (_, rights)| Some(*rights))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_suffix_limits_a_key_and_is_no_part_of_it() {
        let keys = ApiKeys::parse(" full , staff:read,,").unwrap();
        assert_eq!(keys.rights_of("full"), Some(Rights::All));
        assert_eq!(keys.rights_of("staff"), Some(Rights::AskAndRead));
        for wrong in ["", "ful", "FULL", "staff:read"] {
            assert_eq!(keys.rights_of(wrong), None, "{wrong}");
        }
        assert!(ApiKeys::parse(" , ").unwrap().is_empty());
    }

    #[test]
    fn a_doubtful_list_is_refused_without_repeating_it() {
        for list in ["a,hush:readonly", "a,hush hush", "a,hushé", "a,:read", "hush,hush:read"] {
            let error = ApiKeys::parse(list).err().unwrap();
            assert!(error.starts_with("Key 2 ") && !error.contains("hush"), "{error}");
        }
    }
}
