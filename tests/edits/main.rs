//! The report and every edit, on solids that the tests make and damage themselves.

mod boolean;
mod cut;
mod judge;
mod options;
mod repair;
mod report;
mod reshape;
mod solids;
mod soup;
