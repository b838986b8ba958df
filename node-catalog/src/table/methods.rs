//! The methods that every table's `Opcode` and `Class` have. The proc macro calls these templates.

/// The inherent methods and trait impls of a table's two enums.
#[doc(hidden)]
#[macro_export]
macro_rules! __opcode_methods {
    ($Opcode:ident $Class:ident $TABLE:ident $count:literal $opcodes:tt $classes:tt $ranges:tt) => {
        impl $Opcode {
            /// Every opcode. Those of one class are next to each other.
            pub const ALL: &'static [$Opcode] = $opcodes;

            /// The whole table as data.
            pub const TABLE: &'static $crate::table::Table = &$TABLE;

            /// The position in `ALL`. It changes when rows are added: store a name or a code.
            #[inline]
            pub const fn index(self) -> usize {
                self as usize
            }

            /// Everything that the table says about this opcode.
            #[inline]
            pub const fn info(self) -> $crate::table::OpcodeInfo {
                $TABLE.opcode_at(self as usize)
            }

            /// The name, which `parse` reads back.
            #[inline]
            pub const fn name(self) -> &'static str {
                self.info().name()
            }

            /// The lane, if the opcode has exactly one.
            #[inline]
            pub const fn lane(self) -> Option<$crate::Lane> {
                self.info().lane()
            }

            /// How many nodes it takes as operands.
            #[inline]
            pub const fn arity(self) -> $crate::table::Arity {
                self.info().arity()
            }

            /// Whether the opcode has `property`.
            #[inline]
            pub const fn has(self, property: $crate::Property) -> bool {
                self.info().has(property)
            }

            /// The opcode's properties.
            pub fn properties(self) -> impl Iterator<Item = $crate::Property> + Clone {
                self.info().properties()
            }

            /// The family, for a member of one, or else the row's parent.
            #[inline]
            pub const fn parent(self) -> Option<$Class> {
                $Class::__of(self.info().parent())
            }

            /// Whether the opcode is in `class` or in one of its descendants.
            #[inline]
            pub const fn is_a(self, class: $Class) -> bool {
                let (first, len) = $Class::__OPCODES[class as usize];
                (self as u32).wrapping_sub(first as u32) < len as u32
            }

            /// The set of this opcode alone.
            pub const fn set(self) -> $crate::OpcodeSet<$Opcode> {
                $crate::OpcodeSet::from_indices(self as usize..self as usize + 1)
            }
        }

        impl $Class {
            /// Every class, parents before their children.
            pub const ALL: &'static [$Class] = $classes;

            // Not read from the table, which is a static, so that a test against a known class folds.
            const __OPCODES: &'static [(u16, u16)] = $ranges;

            #[inline]
            const fn __of(class: Option<$crate::table::ClassInfo>) -> Option<$Class> {
                if let Some(class) = class { Some($Class::ALL[class.index()]) } else { None }
            }

            /// Everything that the table says about this class.
            #[inline]
            pub const fn info(self) -> $crate::table::ClassInfo {
                $TABLE.class_at(self as usize)
            }

            /// The name, which `parse` reads back.
            #[inline]
            pub const fn name(self) -> &'static str {
                self.info().name()
            }

            /// The parent.
            #[inline]
            pub const fn parent(self) -> Option<$Class> {
                $Class::__of(self.info().parent())
            }

            /// The classes whose parent this is.
            pub fn children(self) -> impl Iterator<Item = $Class> + Clone {
                self.info().children().map(|class| $Class::ALL[class.index()])
            }

            /// Whether this is `class` or one of its descendants.
            #[inline]
            pub const fn is_a(self, class: $Class) -> bool {
                class.info().has_descendant(self as usize)
            }

            /// Every opcode in the class and its descendants.
            pub const fn opcodes(self) -> &'static [$Opcode] {
                let indices = self.info().opcode_indices();
                $Opcode::ALL.split_at(indices.end).0.split_at(indices.start).1
            }

            /// The member of this family, or the op itself, that accepts `lane`.
            #[inline]
            pub const fn opcode_for(self, lane: $crate::Lane) -> Option<$Opcode> {
                match self.info().opcode_for(lane) {
                    Some(opcode) => Some($Opcode::ALL[opcode.index()]),
                    None => None,
                }
            }

            /// The set of the class's opcodes.
            pub const fn set(self) -> $crate::OpcodeSet<$Opcode> {
                $crate::OpcodeSet::from_indices(self.info().opcode_indices())
            }
        }

        impl $crate::Opcodes for $Opcode {
            const TABLE: &'static $crate::table::Table = &$TABLE;
            const ALL: &'static [$Opcode] = $Opcode::ALL;
            type Bits = [u64; usize::div_ceil($count, 64)];
            const NO_BITS: [u64; usize::div_ceil($count, 64)] = [0; usize::div_ceil($count, 64)];
            type Array<T> = [T; $count];

            #[inline]
            fn index(self) -> usize {
                self as usize
            }
        }

        $crate::__named!($Opcode $TABLE opcode);
        $crate::__named!($Class $TABLE class);
    };
}

/// Printing and parsing by name.
#[doc(hidden)]
#[macro_export]
macro_rules! __named {
    ($Enum:ident $TABLE:ident $find:ident) => {
        impl fmt::Display for $Enum {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.pad(self.name())
            }
        }

        impl fmt::Debug for $Enum {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.pad(self.name())
            }
        }

        impl ::core::str::FromStr for $Enum {
            type Err = $crate::ParseError;

            fn from_str(name: &str) -> Result<$Enum, $crate::ParseError> {
                $TABLE.$find(name).map(|found| $Enum::ALL[found.index()])
            }
        }

        $crate::__private::serde_by_name!($Enum);
    };
}

/// `code` and `from_code`. A table that extends one without codes has opcodes without.
#[doc(hidden)]
#[macro_export]
macro_rules! __code_methods {
    (total) => {
        /// The stable number from the table.
        #[inline]
        pub const fn code(self) -> u32 {
            self.info().code().expect("every opcode of this table has a code")
        }

        $crate::__code_methods!();
    };
    (partial) => {
        /// The stable number, if the table that has this opcode's row gives any.
        #[inline]
        pub const fn code(self) -> Option<u32> {
            self.info().code()
        }

        $crate::__code_methods!();
    };
    () => {
        /// The opcode with this stable number.
        #[inline]
        pub const fn from_code(code: u32) -> Option<Self> {
            match Self::TABLE.opcode_with_code(code) {
                Some(opcode) => Some(Self::ALL[opcode.index()]),
                None => None,
            }
        }
    };
}

/// Conversions between a table's opcodes and those of one that it extends.
#[doc(hidden)]
#[macro_export]
macro_rules! __conversions {
    ($Opcode:ident $Base:ident $layer:literal) => {
        impl ::core::convert::From<$Base> for $Opcode {
            #[inline]
            fn from(base: $Base) -> $Opcode {
                $Opcode::ALL[$Opcode::TABLE.bases[$layer].from[base as usize] as usize]
            }
        }

        /// Gives the opcode back if the base table does not have it.
        impl ::core::convert::TryFrom<$Opcode> for $Base {
            type Error = $Opcode;

            #[inline]
            fn try_from(opcode: $Opcode) -> Result<$Base, $Opcode> {
                let index = $Opcode::TABLE.bases[$layer].to[opcode as usize];
                $Base::ALL.get(index as usize).copied().ok_or(opcode)
            }
        }
    };
}
