//! The scenario `sequential`: each line of a file is a table's name and a number.

use std::io::BufRead;

use bowyer::{
    Decimal, DecodeError, Map, Options, Result, SequentialFormat, SequentialInput, Tables, Value,
};

type Prices = Map<&'static str, [Decimal<3, 1>; 1]>;

pub struct Lines;

impl SequentialFormat for Lines {
    fn new(_: &Options) -> Result<Self> {
        Ok(Lines)
    }

    fn decode(&self, input: SequentialInput, tables: &mut Tables) -> Result<(), DecodeError> {
        for line in input.lines() {
            let line = line?;
            log::info!(target: "lines", "parsing {line}");
            log::debug!(target: "lines", "not logged");
            let (name, number) = line.split_once(' ').expect("the line has no space");
            let table = tables.declare_table(name, vec![Prices::field("prices", "")])?;
            if let Some(mut row) = tables.start_row(table) {
                row.append(Map(vec![("net", [Decimal::<3, 1>::new(number.parse()?)?])]));
                row.finish()?;
            }
        }
        Ok(())
    }
}
