//! Enums whose values have names that people type.

/// Defines an enum with `ALL`, `name`, `FromStr` and `Display`, from one list of its values and their names.
macro_rules! named {
    ($(#[$meta:meta])* pub enum $type:ident: $what:literal { $($(#[$value_meta:meta])* $value:ident = $name:literal,)* }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum $type {
            $($(#[$value_meta])* $value,)*
        }

        impl $type {
            /// Every value.
            pub const ALL: &[Self] = &[$(Self::$value),*];

            /// What it is called on the command line.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$value => $name,)*
                }
            }
        }

        impl std::str::FromStr for $type {
            type Err = $crate::Error;

            fn from_str(text: &str) -> $crate::Result<Self> {
                let found = Self::ALL.iter().find(|value| value.name().eq_ignore_ascii_case(text.trim()));
                found.copied().ok_or_else(|| $crate::Error::invalid(format!("the {} is one of {}", $what, [$($name),*].join(", "))))
            }
        }

        impl std::fmt::Display for $type {
            fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
                f.pad(self.name())
            }
        }
    };
}
pub(crate) use named;
