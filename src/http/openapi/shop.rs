//! The routes for proposals, the ledger, sales and orders.

use axum::http::Method;

use super::operation::Document;
use crate::http::inventory::MovementQuery;
use crate::inventory::{
    CountSheetQuery, DraftFileQuery, DraftQuery, Drafts, LocationList, MovementList, Reversal,
    SalesPage, SalesQuery,
};
use crate::runs::{Proposal, ProposalFilter, ProposalPage};

pub fn proposals(api: &mut Document) {
    api.route(Method::GET, "/api/proposals", "listProposals", "Proposals, newest first")
        .query::<ProposalFilter>()
        .gives::<ProposalPage>(200)
        .fails(&[503]);
    api.route(Method::GET, "/api/proposals/{id}", "getProposal", "One proposal")
        .gives::<Proposal>(200)
        .fails(&[503]);
    api.route(Method::POST, "/api/proposals/{id}/approve", "approveProposal", "Applies it once")
        .gives::<Proposal>(200)
        .fails(&[409, 503]);
    api.route(Method::POST, "/api/proposals/{id}/reject", "rejectProposal", "Turns it down")
        .gives::<Proposal>(200)
        .fails(&[409, 503]);
}

pub fn ledger(api: &mut Document) {
    api.route(Method::GET, "/api/inventory/movements", "listMovements", "A product's ledger")
        .query::<MovementQuery>()
        .gives::<MovementList>(200)
        .fails(&[404, 409, 503]);
    let path = "/api/inventory/movements/{id}/reverse";
    api.route(Method::POST, path, "reverseMovement", "Takes a mistaken movement back")
        .gives::<Reversal>(200)
        .fails(&[409, 503]);
}

pub fn reports(api: &mut Document) {
    api.route(Method::GET, "/api/inventory/locations", "listLocations", "Where stock is kept")
        .gives::<LocationList>(200)
        .fails(&[503]);
    let path = "/api/inventory/orders/draft/proposal";
    api.route(Method::POST, path, "proposeOrders", "Proposes to mark a draft as ordered")
        .query::<DraftQuery>()
        .gives::<Proposal>(201)
        .fails(&[404, 409, 413, 503]);
    api.route(Method::GET, "/api/inventory/sales", "listSales", "What was sold, most first")
        .query::<SalesQuery>()
        .gives::<SalesPage>(200)
        .fails(&[409, 503]);
    let summary = "Each supplier's draft order, as JSON, CSV or a message, by Accept";
    api.route(Method::GET, "/api/inventory/orders/draft", "draftOrders", summary)
        .query::<DraftFileQuery>()
        .gives::<Drafts>(200)
        .gives_text("text/csv")
        .gives_text("text/plain")
        .fails(&[404, 409, 503]);
    let summary = "A sheet that, filled in, imports as a count";
    api.route(Method::GET, "/api/inventory/count-sheet", "getCountSheet", summary)
        .query::<CountSheetQuery>()
        .gives_text("text/csv")
        .fails(&[404, 409, 503]);
}
