mod cli;
mod db;
mod http;
mod import;
mod inventory;
mod text;
mod tool;
