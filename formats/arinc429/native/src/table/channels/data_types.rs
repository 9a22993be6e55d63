//! The names of the Chapter 10 data types.

/// Returns the kind of data in packets of `data_type`, or `None` for a reserved or unknown value.
/// The formats of one kind share a name.
pub fn get_data_type_name(data_type: u8) -> Option<&'static str> {
    Some(match data_type {
        0x00 => "User-defined",
        0x01 => "Setup record",
        0x02 => "Event",
        0x03 => "Index",
        0x09..=0x0A => "PCM",
        0x11 => "Time",
        0x12 => "Network time",
        0x19..=0x1A => "MIL-STD-1553",
        0x21 => "Analog",
        0x29 => "Discrete",
        0x30 => "Message",
        0x38 => "ARINC 429",
        0x40..=0x44 => "Video",
        0x48..=0x4A => "Image",
        0x50 => "UART",
        0x58..=0x59 => "IEEE 1394",
        0x60 => "Parallel",
        0x68 => "Ethernet",
        0x69 => "ARINC 664",
        0x70..=0x72 => "TSPI/CTS",
        0x78 => "CAN",
        0x79..=0x7A => "Fibre Channel",
        _ => return None,
    })
}
