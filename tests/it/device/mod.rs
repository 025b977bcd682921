//! Routing and forecasts, on made-up processors.

mod forecast;
mod routing;
