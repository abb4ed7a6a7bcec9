//! Properties of passes that lit tests cannot state.

mod general;
mod loops;
