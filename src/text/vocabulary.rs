//! Closed sets of words, such as kinds and statuses, read in either language and any letter case.

/// Declares an enum whose variants have one name that is written and others that are also read.
macro_rules! vocabulary {
    (
        $(#[$meta:meta])*
        $visibility:vis enum $type:ident as $noun:literal {
            $($(#[$variant_meta:meta])* $variant:ident = $name:literal $(| $alias:literal)*,)+
        }
    ) => {
        $(#[$meta])*
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        $visibility enum $type {
            $($(#[$variant_meta])* $variant,)+
        }

        impl $type {
            /// Every value, in the order that lists use.
            pub const ALL: &[Self] = &[$(Self::$variant),+];

            /// The name in JSON and on the command line.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)+
                }
            }

            pub(crate) fn named(word: &str) -> Option<Self> {
                let exactly = |word: &str| match word {
                    $($name $(| $alias)* => Some(Self::$variant),)+
                    _ => None,
                };
                exactly(word).or_else(|| exactly(&word.trim().to_lowercase()))
            }
        }

        impl std::str::FromStr for $type {
            type Err = $crate::Error;

            fn from_str(word: &str) -> $crate::Result<Self> {
                Self::named(word).ok_or_else(|| {
                    let word = $crate::text::markdown::shorten(word, 40);
                    $crate::Error::invalid(t!("there is no {noun} {word:?}", noun = $crate::Messages::word($noun), word))
                        .hint(t!("use one of {names}", names = Self::ALL.iter().map(|value| value.name()).collect::<Vec<_>>().join(", ")))
                })
            }
        }

        impl std::fmt::Display for $type {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.pad(self.name())
            }
        }

        impl serde::Serialize for $type {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.serialize_str(self.name())
            }
        }

        impl<'de> serde::Deserialize<'de> for $type {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                <String as serde::Deserialize>::deserialize(deserializer)?.parse().map_err(serde::de::Error::custom)
            }
        }
    };
}

pub(crate) use vocabulary;
