use std::mem::take;

use arrow_buffer::{BooleanBuffer, Buffer, MutableBuffer, NullBuffer, ToByteSlice, bit_util};
use arrow_data::ArrayData;
use arrow_schema::DataType;

use super::text;

/// The buffers of one column while its batch is built. Only a [`Value`](crate::Value) fills them.
pub struct Column {
    data_type: DataType,
    /// The number of bytes that a null occupies in `values`.
    value_width: usize,
    selected: bool,
    len: usize,
    /// Fixed-size values, one byte for each boolean, or the bytes of strings.
    values: MutableBuffer,
    /// For strings, binary values, lists and maps; empty for other types.
    offsets: Vec<i32>,
    null_rows: Vec<usize>,
    /// Whether only `&str` values and nulls have been appended.
    is_valid_utf8: bool,
    pub(crate) children: Vec<Column>,
}

impl Column {
    pub(crate) fn new(data_type: &DataType, selected: bool) -> Self {
        let children = match data_type {
            DataType::List(item) | DataType::Map(item, _) => {
                vec![Column::new(item.data_type(), selected)]
            }
            DataType::Struct(fields) => {
                fields.iter().map(|field| Column::new(field.data_type(), selected)).collect()
            }
            _ => Vec::new(),
        };
        let has_offsets = matches!(
            data_type,
            DataType::Utf8 | DataType::Binary | DataType::List(_) | DataType::Map(..)
        );
        Column {
            data_type: data_type.clone(),
            value_width: data_type
                .primitive_width()
                .unwrap_or((*data_type == DataType::Boolean).into()),
            selected,
            len: 0,
            values: MutableBuffer::new(0),
            offsets: if has_offsets { vec![0] } else { Vec::new() },
            null_rows: Vec::new(),
            is_valid_utf8: true,
            children,
        }
    }

    /// Returns whether the query selects this column.
    #[inline]
    pub fn is_selected(&self) -> bool {
        self.selected
    }

    #[inline]
    pub(crate) fn push_fixed(&mut self, value: impl ToByteSlice) {
        self.values.push(value);
        self.len += 1;
        self.is_valid_utf8 = false;
    }

    #[inline(always)]
    pub(super) fn push_text(&mut self, text: &str) {
        text::append(&mut self.values, text.as_bytes());
        self.push_offset(self.values.len());
    }

    #[inline]
    pub(super) fn push_bytes(&mut self, bytes: &[u8]) {
        self.is_valid_utf8 = false;
        text::append(&mut self.values, bytes);
        self.push_offset(self.values.len());
    }

    /// Ends a list whose items have been appended to the child.
    #[inline]
    pub(crate) fn push_list(&mut self) {
        self.is_valid_utf8 = false;
        self.push_offset(self.children[0].len);
    }

    /// Ends a map whose keys and values have been appended to the children of the child.
    #[inline]
    pub(crate) fn push_map(&mut self) {
        let entries = &mut self.children[0];
        entries.len = entries.children[0].len;
        self.push_list();
    }

    /// Ends a struct whose fields have been appended to the children.
    #[inline]
    pub(crate) fn push_struct(&mut self) {
        self.len += 1;
        self.is_valid_utf8 = false;
    }

    #[inline]
    fn push_offset(&mut self, end: usize) {
        assert!(end <= i32::MAX as usize, "a column of one batch exceeds 2 GiB");
        self.offsets.push(end as i32);
        self.len += 1;
    }

    pub(crate) fn push_null(&mut self) {
        self.null_rows.push(self.len);
        self.len += 1;
        if let Some(&end) = self.offsets.last() {
            self.offsets.push(end);
        } else {
            self.values.extend_zeros(self.value_width);
            self.children.iter_mut().for_each(Column::push_null);
        }
    }

    /// Returns the number of bytes in the buffers, including those of the children.
    #[inline]
    pub(crate) fn compute_size(&self) -> usize {
        let child_size: usize = self.children.iter().map(Column::compute_size).sum();
        self.values.len()
            + size_of_val(&self.offsets[..])
            + size_of_val(&self.null_rows[..])
            + child_size
    }

    /// Discards the values after the first `len`, and the children's parts of an unfinished value.
    pub(crate) fn truncate(&mut self, len: usize) {
        let len = len.min(self.len);
        self.len = len;
        self.null_rows.truncate(self.null_rows.partition_point(|&row| row < len));
        self.offsets.truncate(len + 1);
        let end = self.offsets.last().map(|&end| end as usize);
        self.values.truncate(end.unwrap_or(len * self.value_width));
        self.children.iter_mut().for_each(|child| child.truncate(end.unwrap_or(len)));
    }

    fn take_nulls(&mut self, len: usize) -> Option<NullBuffer> {
        (!self.null_rows.is_empty()).then(|| {
            let mut bitmap = vec![u8::MAX; len.div_ceil(8)];
            self.null_rows.drain(..).for_each(|row| bit_util::unset_bit(&mut bitmap, row));
            NullBuffer::new(BooleanBuffer::new(Buffer::from_vec(bitmap), 0, len))
        })
    }

    /// Returns the appended rows, and reserves slightly more capacity for the next batch.
    pub(crate) fn finish(&mut self) -> ArrayData {
        let len = take(&mut self.len);
        let next_values = MutableBuffer::with_capacity(self.values.len() + self.values.len() / 8);
        let values = Buffer::from(std::mem::replace(&mut self.values, next_values));
        let has_valid_strings = self.is_valid_utf8 && self.offsets.len() == len + 1;
        let mut buffers = Vec::new();
        if !self.offsets.is_empty() {
            buffers.push(Buffer::from_slice_ref(&self.offsets));
            self.offsets.truncate(1);
        }
        match self.data_type {
            DataType::List(_) | DataType::Map(..) | DataType::Struct(_) => {}
            DataType::Boolean => {
                buffers.push(BooleanBuffer::collect_bool(len, |row| values[row] != 0).into_inner());
            }
            _ => buffers.push(values),
        }
        let data = ArrayData::builder(self.data_type.clone())
            .len(len)
            .buffers(buffers)
            .nulls(self.take_nulls(len))
            .child_data(self.children.iter_mut().map(Column::finish).collect());
        if has_valid_strings && self.data_type == DataType::Utf8 {
            // SAFETY: each offset is the end of a valid string, and there is one for each row.
            return unsafe { data.build_unchecked() };
        }
        data.build().expect("Value::append does not match Value::data_type")
    }
}
