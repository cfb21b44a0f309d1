//! Guessing columns, and overruling the guess.

use super::*;

fn mapped(content: &str, map: &[&str]) -> Result<Reading, ImportError> {
    let map = map.iter().map(|entry| entry.parse().unwrap()).collect();
    read_with(content, &ImportOptions { map, ..ImportOptions::default() })
}

#[test]
fn database_style_headers_are_known() {
    let content = "productID,productName,quantityPerUnit,unitPrice,unitsInStock,unitsOnOrder,\
                   reorderLevel,discontinued\n1,Tea,10 boxes,18.00,39,5,10,1";
    let reading = read(content);
    let row = &reading.rows[0];
    assert_eq!(reading.stock(), ["1|Tea=39"]);
    assert_eq!([row.price, row.incoming, row.reorder_point].map(show), ["18", "5", "10"]);
    assert_eq!(row.discontinued, Some(true));
}

#[test]
fn item_is_a_name_or_a_code_by_its_company() {
    for (content, expected) in [
        ("Item,Qty\nTape,1", "|Tape=1"),
        ("Item,Name,Qty\nTP,Tape,1", "TP|Tape=1"),
        ("SKU,Item,Qty\nTP,7up,1", "TP|7up=1"),
        ("Item,Description,Qty\nTP-1,Tape,1", "TP-1|Tape=1"),
        ("Item,Description,Qty\nTape,Sticks well,1", "|Tape=1"),
        ("Name,Size,Colour,Qty\nBlack tee,M,Black,1", "|Black tee / M=1"),
    ] {
        assert_eq!(read(content).stock(), [expected], "{content}");
    }
}

#[test]
fn a_yes_or_no_column_is_not_the_quantity() {
    for header in ["In stock?", "Available", "On hand"] {
        assert_eq!(read(format!("sku,{header},Count\nA,yes,7")).stock(), ["A|=7"]);
    }
}

#[test]
fn a_doubtful_quantity_column_is_pointed_out() {
    assert_says(&read("sku,name,Amount\nA,B,1").warnings, &["\"Amount\" was taken"]);
    assert_says(
        &read("sku,name,Stock,Qty\nA,B,1,2").warnings,
        &["from \"Qty\", not from \"Stock\""],
    );
    assert_says(&refusal("sku,Qty,Qty\nA,1,2"), &["Columns 2 and 3", "--map quantity=2"]);
}

#[test]
fn units_and_currencies_come_from_headers_and_cells() {
    let rows = read("Name,Stock (kg),Price €\nRice,2.5,3\nSalt,1 kg,1").rows;
    assert_eq!([rows[1].unit.as_deref(), rows[1].currency.as_deref()], [Some("kg"), Some("€")]);

    let reading = read("Name,Qty,Unit\nRope,3 m,\nNail,5 pcs,\nRice,500 g,kg\nGlue,about 4,");
    assert_eq!(
        reading.rows.iter().map(|row| row.unit.as_deref()).collect::<Vec<_>>(),
        [Some("m"), None]
    );
    assert_eq!(reading.skipped_lines(), [4, 5]);
}

#[test]
fn a_file_without_a_quantity_is_refused_with_its_headers() {
    for other in ["Qty sold", "Qty (reserved)", "Whatever"] {
        let message = refusal(format!("Stock list\nsku,Name,{other}\nA,Tape,3"));
        assert_says(&message, &[&format!("\"sku\", \"Name\", \"{other}\""), "--map quantity="]);
    }
}

#[test]
fn a_mapping_overrules_the_guess_in_any_letter_case() {
    let content = "Thing,Qty,Shelf Left,Price\nTape,1,2,3";
    let reading = mapped(content, &["QUANTITY=shelf left", "Name=THING", "price="]).unwrap();
    assert_eq!((reading.stock(), reading.rows[0].price), (vec!["|Tape=2".into()], None));
    assert_eq!(
        mapped("Was;Wieviel\nTape;2", &["name=was", "on_hand=wieviel"]).unwrap().stock(),
        ["|Tape=2"]
    );
}

#[test]
fn a_wrong_mapping_lists_the_right_choices() {
    assert_says(&"colour=A".parse::<Override>().unwrap_err(), &["\"colour\"", "sku, name, onHand"]);
    assert_says(&"sku".parse::<Override>().unwrap_err(), &["FIELD=COLUMN"]);
    let error = mapped("sku,qty\nA,1", &["name=Title"]).unwrap_err();
    assert_says(&error.to_string(), &["no column \"Title\"", "\"sku\", \"qty\""]);
}

#[test]
fn several_quantity_columns_are_locations() {
    let reading =
        mapped("Name,Shop,Van,On order\nTape,3,4,9", &["quantity=Shop", "quantity=Van"]).unwrap();
    assert_eq!(reading.stock(), ["|Tape@Shop=3", "|Tape@Van=4"]);
    assert_eq!([reading.rows[0].incoming, reading.rows[1].incoming].map(show), ["9", ""]);
}

#[test]
fn a_file_without_a_header_is_mapped_by_position() {
    let content = "A1\tTape\t3\nA2\tGlue\t4\n";
    assert_says(&refusal(content), &["no header"]);
    let reading = mapped(content, &["sku=1", "name=2", "quantity=3"]).unwrap();
    assert_eq!(reading.stock(), ["A1|Tape=3", "A2|Glue=4"]);
}

#[test]
fn a_users_names_come_before_the_built_in_ones() {
    let settings = toml::from_str("quantity = ['Hyllesaldo']\nname = ['Vare']").unwrap();
    let vocabulary = Vocabulary::new(&settings).unwrap();
    let reading = read_in(&vocabulary, "Vare,Qty,hyllesaldo\nTape,1,2", &ImportOptions::default());
    assert_eq!(reading.unwrap().stock(), ["|Tape=2"]);

    let unknown = toml::from_str::<ColumnSettings>("quantiy = ['A']").unwrap_err();
    assert_says(&unknown.to_string(), &["no field \"quantiy\""]);
    assert!(Vocabulary::new(&toml::from_str("sku = ['A']\nname = ['a']").unwrap()).is_err());
}

#[test]
fn no_built_in_name_means_two_fields() {
    let vocabulary = Vocabulary::new(&ColumnSettings::default()).unwrap();
    let mut meanings = std::collections::HashMap::new();
    for (field, names) in vocabulary.names.iter().chain(&vocabulary.last_resort) {
        for name in names {
            assert_eq!(*meanings.entry(name).or_insert(field), field, "{name:?}");
        }
    }
}

#[test]
fn a_file_said_to_have_no_header_keeps_its_first_row() {
    let map = ["name=1", "quantity=3"].map(|entry| entry.parse().unwrap()).to_vec();
    let options = ImportOptions { map, has_no_header: true, ..ImportOptions::default() };
    let reading = read_with("Bolt,steel,\nNut,brass,4\n", &options).unwrap();
    assert_eq!(reading.stock(), ["|Bolt=", "|Nut=4"]);
}
