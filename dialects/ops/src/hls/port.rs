//! How the parameters and results of a design meet the rest of a system.

use super::StreamType;
use crate::Shaped;
use crate::func::Func;
use terrace::{
    Body, Dict, Loc, Name, Result, Type, Validate, bail, dialect_attr, ensure, interface, keyword_enum,
};

/// On a parameter or result: `{hls.port = #hls.port<m_axi, bundle = "gmem0">}`.
pub const PORT_ATTR: &str = "hls.port";

keyword_enum! {
    /// The bus behind a port.
    pub enum Protocol {
        /// An AXI master, which reaches a buffer in outside memory.
        Master = "m_axi",
        /// An AXI stream, which carries each element of a buffer once, in order.
        Stream = "axis",
        /// AXI lite registers, which the host sets and reads.
        Lite = "s_axilite",
    }
}

/// The port of a parameter or result: `#hls.port<m_axi, bundle = "gmem0">`.
#[dialect_attr("hls.port")]
pub struct Port {
    /// Its bus.
    pub protocol: Protocol,
    /// Ports of one bundle share their bus. Empty for the synthesis tool's default.
    #[default(Name::from(""))]
    pub bundle: Name,
}

impl Port {
    /// The port that the attributes of a parameter or result give it.
    pub fn among(attrs: Dict) -> Option<Port> {
        Port::of(attrs.get(PORT_ATTR)?)
    }
}

#[interface]
impl Validate for Port {
    fn validate(&self) -> Result<(), String> {
        let bundle = self.bundle;
        if self.protocol == Protocol::Stream && !bundle.is_empty() {
            return Err(format!("expected no bundle for `axis`, which is never shared, found {bundle:?}"));
        }
        if !bundle.is_empty() && !super::ip::is_identifier(&bundle) {
            return Err(format!("expected an identifier as the bundle, found {bundle:?}"));
        }
        Ok(())
    }
}

/// Checks the ports and streams among a function's parameters and results.
pub(crate) fn verify_interface(ir: &Body, function: Func) -> Result<()> {
    let loc = ir.loc(function);
    let place = |position: usize| function.parameters(ir).get(position).map_or(loc, |&at| ir.value_loc(at));
    let (inputs, results) = (function.input_types(ir), function.result_types(ir));
    if let Some(position) = inputs.iter().position(|&ty| StreamType::is(ty)) {
        ensure!(
            !ir.is_public(function.op()),
            place(position),
            "expected `private` on a function that takes a stream; a design takes a buffer with an `axis` port"
        );
    }
    if let Some(stream) = results.iter().find(|&&ty| StreamType::is(ty)) {
        bail!(loc, "expected no stream among the results, found {stream}");
    }
    for (position, attrs) in function.arg_attrs(ir).into_iter().flatten().enumerate() {
        verify_port(attrs, inputs[position], place(position))?;
    }
    let mut outputs = function.res_attrs(ir).into_iter().flatten().zip(results);
    outputs.try_for_each(|(attrs, &ty)| verify_port(attrs, ty, loc))
}

fn verify_port(attrs: Dict, ty: Type, loc: Loc) -> Result<()> {
    let Some(attr) = attrs.get(PORT_ATTR) else { return Ok(()) };
    let Some(Port { protocol, .. }) = Port::of(attr) else {
        bail!(loc, "expected #hls.port<...> for `{PORT_ATTR}`, found {attr}")
    };
    ensure!(
        protocol == Protocol::Lite || Shaped::of(ty).is_some(),
        loc,
        "expected a tensor or a buffer for an `{protocol}` port, found {ty}"
    );
    Ok(())
}
