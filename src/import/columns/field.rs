//! The things that a column can mean.

use std::str::FromStr;

use serde::Deserialize;

use crate::import::values::key;

macro_rules! fields {
    ($($variant:ident $name:literal $($alias:literal)*,)*) => {
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
        #[serde(try_from = "String")]
        pub enum Field {
            $($variant,)*
        }

        impl Field {
            pub const ALL: &[Field] = &[$(Field::$variant,)*];

            /// The name in reports, then the others that `--map` accepts.
            fn spellings(self) -> &'static [&'static str] {
                match self {
                    $(Field::$variant => &[$name, $($alias,)*],)*
                }
            }
        }
    };
}

fields! {
    Sku "sku" "code" "productId" "itemCode",
    Name "name" "title" "product" "productName" "item" "description",
    OnHand "onHand" "quantity" "qty" "stock" "quantityOnHand" "count",
    Available "available",
    Committed "committed" "reserved" "allocated",
    Unavailable "unavailable",
    Incoming "incoming" "onOrder",
    Location "location" "warehouse",
    Bin "bin" "shelf",
    Unit "unit" "uom",
    ReorderPoint "reorderPoint" "reorderLevel" "minimum",
    ReorderQuantity "reorderQuantity" "reorderQty",
    CaseSize "caseSize",
    LeadDays "leadDays" "leadTime",
    Cost "cost" "unitCost",
    Price "price" "unitPrice",
    Currency "currency",
    Barcode "barcode" "barcodes" "gtin" "ean" "upc",
    Category "category",
    Supplier "supplier" "vendor",
    Updated "updated" "lastUpdated" "date",
    Expires "expiresOn" "expiry" "bestBefore",
    Discontinued "discontinued" "archived",
    Active "active" "status",
    Id "id" "sourceId",
    Option1 "option1" "variant",
    Option2 "option2",
    Option3 "option3",
    Handle "handle",
    Parent "parent",
    Kind "kind" "type",
    Tracked "tracked" "tracker",
    Stocked "stocked",
    ReorderAlert "reorderAlert",
    Revenue "revenue" "amount",
    Receipt "receipt",
    Time "time",
}

impl Field {
    pub const QUANTITIES: [Field; 2] = [Field::OnHand, Field::Available];
    pub const OPTIONS: [Field; 3] = [Field::Option1, Field::Option2, Field::Option3];
    pub const IDENTIFIERS: [Field; 5] =
        [Field::Sku, Field::Name, Field::Barcode, Field::Id, Field::Handle];

    pub fn name(self) -> &'static str {
        self.spellings()[0]
    }

    pub fn names() -> Vec<&'static str> {
        Self::ALL.iter().map(|field| field.name()).collect()
    }

    pub fn is_quantity(self) -> bool {
        Self::QUANTITIES.contains(&self)
    }

    pub fn is_money(self) -> bool {
        matches!(self, Self::Cost | Self::Price | Self::Revenue)
    }

    pub fn is_number(self) -> bool {
        use Field::{Committed, Incoming, ReorderPoint, ReorderQuantity, Unavailable};
        self.is_quantity()
            || self.is_money()
            || matches!(self, Committed | Unavailable | Incoming | ReorderPoint | ReorderQuantity)
            || matches!(self, Self::CaseSize | Self::LeadDays)
    }
}

impl FromStr for Field {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let wanted = key(text);
        let is_wanted = |field: &&Field| field.spellings().iter().any(|name| key(name) == wanted);
        Self::ALL.iter().find(is_wanted).copied().ok_or_else(|| {
            let text = crate::import::values::quoted(text);
            format!("There is no field {text}. The fields are: {}.", Self::names().join(", "))
        })
    }
}

impl TryFrom<String> for Field {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}
