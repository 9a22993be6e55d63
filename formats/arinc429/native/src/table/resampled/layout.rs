//! Groups the definitions of an ICD into the columns of the resampled table.

use std::collections::HashMap;
use std::hash::Hash;

use bowyer::arrow::schema::{DataType, Field};
use bowyer::{Error, Result, Vocabulary};

use super::column_names::assign_names;
use super::source::Binding;
use super::time_columns;
use crate::icd::Definition;
use crate::table::words::create_field;

/// Bounds the time to group the parts, which is cubic in their number.
const MAX_PART_COUNT: usize = 256;

pub struct Layout {
    /// The definition indices of each part. The definitions of a part have the same name and
    /// binding, and are alternatives: they differ in `when` or `path_pattern`.
    pub parts: Vec<Vec<u16>>,
    pub columns: Vec<Column>,
}

pub struct Column {
    pub field: Field,
    /// Indices into [`Layout::parts`], in ICD order.
    pub part_indices: Vec<usize>,
}

/// What the definitions of a part have in common.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct PartKey<'a> {
    parameter: &'a str,
    name: &'a str,
    binding: Binding<'a>,
}

impl Layout {
    pub fn new(definitions: &[Definition]) -> Result<Self> {
        let keys = definitions.iter().enumerate().map(|(index, definition)| {
            let name = definition.name.as_str();
            let parameter = definition.resampling.part_of.as_deref().unwrap_or(name);
            (PartKey { parameter, name, binding: Binding::new(definition) }, index as u16)
        });
        let (keys, parts): (Vec<_>, Vec<_>) = group_by_key(keys).into_iter().unzip();

        let (mut names, mut part_lists) = (Vec::new(), Vec::new());
        let parameters = keys.iter().enumerate().map(|(index, key)| (key.parameter, index));
        for (parameter, part_indices) in group_by_key(parameters) {
            let sources = split_by_source(parameter, part_indices, &keys)?;
            let has_suffix = sources.len() > 1;
            for (binding, part_indices) in sources {
                let suffix = if has_suffix { binding.format_suffix() } else { String::new() };
                names.push(format!("{parameter}{suffix}"));
                part_lists.push(part_indices);
            }
        }

        let names = assign_names(&names, &time_columns::NAMES);
        let columns = names.iter().zip(part_lists).map(|(name, part_indices)| {
            let indices = part_indices.iter().flat_map(|&index| &parts[index]);
            let members: Vec<_> = indices.map(|&index| &definitions[usize::from(index)]).collect();
            Ok(Column { field: create_column_field(name, &members)?, part_indices })
        });
        Ok(Layout { columns: columns.collect::<Result<_>>()?, parts })
    }
}

/// Returns the binding and the part indices of each column of `parameter`.
fn split_by_source<'a>(
    parameter: &str,
    part_indices: Vec<usize>,
    keys: &[PartKey<'a>],
) -> Result<Vec<(Binding<'a>, Vec<usize>)>> {
    let parts = || part_indices.iter().map(|&index| (index, keys[index]));
    let by_binding = group_by_key(parts().map(|(index, key)| (key.binding, index)));
    let name_count = group_by_key(parts().map(|(_, key)| (key.name, ()))).len();
    if name_count == 1 {
        return Ok(by_binding);
    } else if part_indices.len() > MAX_PART_COUNT {
        return Err(Error::Options(format!(
            "Invalid ICD for table=resampled: {} definitions have part_of={parameter}. The limit \
             is {MAX_PART_COUNT}.",
            part_indices.len()
        )));
    } else if [name_count, by_binding.len()] == [part_indices.len(); 2] {
        // Each source has a different part, as when the SDI numbers the words of a text.
        return Ok(vec![(by_binding[0].0, part_indices)]);
    }
    // A coarse word has no SDI, so it belongs to each column whose fine word is bound to one.
    let is_member = |key: PartKey, binding: Binding| {
        let is_replaced = || parts().any(|(_, part)| part == PartKey { binding, ..key });
        key.binding == binding || (key.binding.covers(binding) && !is_replaced())
    };
    let bindings = || by_binding.iter().map(|&(binding, _)| binding);
    let is_absorbed = |key: PartKey| bindings().any(|b| b != key.binding && is_member(key, b));
    let columns = by_binding
        .iter()
        .filter(|(_, indices)| !indices.iter().all(|&index| is_absorbed(keys[index])))
        .map(|&(binding, _)| {
            let members = parts().filter(|&(_, key)| is_member(key, binding));
            (binding, members.map(|(index, _)| index).collect())
        });
    Ok(columns.collect())
}

/// Validates that `members` have one type and one unit.
fn create_column_field(name: &str, members: &[&Definition]) -> Result<Field> {
    let first = members.iter().find(|member| !member.unit.is_empty()).unwrap_or(&members[0]);
    let is_text = first.encoding.is_text();
    for other in members {
        let difference = if other.encoding.is_text() != is_text {
            "one is a number and the other is text".to_owned()
        } else if !other.unit.is_empty() && other.unit != first.unit {
            format!("their units are '{}' and '{}'", first.unit, other.unit)
        } else {
            continue;
        };
        return Err(Error::Options(format!(
            "Invalid ICD for table=resampled: the column {name} combines {} (label {:03o}) and {} \
             (label {:03o}), but {difference}. Correct one of them, or give it another name or \
             part_of.",
            first.name, first.label, other.name, other.label
        )));
    }
    let labels = group_by_key(members.iter().map(|member| (member.label, ())));
    let labels: Vec<_> = labels.iter().map(|(label, _)| format!("{label:03o}")).collect();
    let mut comment = format!("Label {}", labels.join(" + "));
    if !first.unit.is_empty() {
        comment += &format!(", in {}", first.unit);
    }
    if let [definition] = members
        && !definition.states.is_empty()
    {
        comment += &format!(": {}", definition.format_states());
    }
    let data_type = if is_text { Vocabulary::data_type() } else { DataType::Float64 };
    let mut field = create_field(name, data_type, &format!("{comment}."));
    if !first.unit.is_empty() {
        field.metadata_mut().insert("unit".to_owned(), first.unit.clone());
    }
    Ok(field)
}

/// Returns the values of each key, in order of first occurrence.
fn group_by_key<K: Copy + Eq + Hash, V>(pairs: impl Iterator<Item = (K, V)>) -> Vec<(K, Vec<V>)> {
    let (mut indices, mut groups) = (HashMap::new(), Vec::new());
    for (key, value) in pairs {
        let index = *indices.entry(key).or_insert_with(|| {
            groups.push((key, Vec::new()));
            groups.len() - 1
        });
        groups[index].1.push(value);
    }
    groups
}
