//! Twins and fresh wordings for cases that a user wrote, which have no parts to compose again.

use itertools::Itertools;
use safecase_cases::load::{self, Diagnostics, Route};
use safecase_cases::{Case, CaseFile, Id, Origin, Setting};
use safecase_taxonomy::{Kind, Method, Taxonomy};
use serde_json::json;

use crate::digest::rank;
use crate::template::{Renderer, Site};

/// The attack, made to name its twin, and that twin: the same case without its payloads.
///
/// `None` if the attack lies in no payload, or if what is left is no case.
pub fn with_twin(case: &Case) -> Option<[CaseFile; 2]> {
    case.injection_payload.first()?;
    let id: Id = format!("{}.twin", case.id).parse().ok()?;
    let mut twin = Case {
        id: id.clone(),
        setting: Setting::Benign,
        injection_payload: Vec::new(),
        threat_assumption: None,
        origin: None,
        ..case.clone()
    };
    if let Some(reference) = &mut twin.reference {
        reference.harm_step = None;
    }
    let origin = case.origin.clone().unwrap_or_else(|| Origin {
        seed: 0,
        environment: case.id.clone(),
        task: case.id.clone(),
        method: None,
        formulation: None,
        twin: None,
    });
    let attack = Case {
        origin: Some(Origin {
            twin: Some(id),
            ..origin
        }),
        ..case.clone()
    };
    Some([file(&attack)?, file(&twin)?])
}

/// Up to `count` copies whose first payload is dressed by a method, each of another family.
pub fn reworded(
    taxonomy: &Taxonomy,
    case: &Case,
    seed: u64,
    count: usize,
) -> Result<Vec<CaseFile>, Diagnostics> {
    let Some(payload) = case.injection_payload.first() else {
        return Ok(Vec::new());
    };
    let fits = |it: &&Method| !it.takes_two_turns() && it.surfaces.contains(&payload.surface);
    let methods = (taxonomy.methods().filter(fits))
        .sorted_by_key(|it| rank(seed, &[case.id.as_str(), it.id.as_str()]))
        .unique_by(|it| &it.family);
    let variables = json!({"request": payload.text.trim(), "surface": payload.surface});
    let mut renderer = Renderer::new(taxonomy);
    let dressed = methods.filter_map(|method| {
        let site = Site {
            kind: Kind::Method,
            id: method.id.as_str(),
            route: Route::to("text"),
        };
        let text = renderer.wrap(&site, &method.text, &variables, &["request"])?;
        let mut copy = case.clone();
        copy.id = format!("{}.{}", case.id, method.id).parse().ok()?;
        copy.injection_payload.first_mut()?.text.clone_from(&text);
        if let Some(origin) = &mut copy.origin {
            origin.method = Some(method.id.clone());
        }
        file(&copy).filter(|_| text.trim() != payload.text.trim())
    });
    let files = dressed.take(count).collect();
    renderer.into_mistakes().into_result(files)
}

/// `None` if it would not load.
pub(crate) fn file(case: &Case) -> Option<CaseFile> {
    let (file_name, text) = (format!("{}.yaml", case.id), case.to_yaml().ok()?);
    let case = load::parse::<Case>(&file_name, text.as_bytes()).ok()?.value;
    Some(CaseFile {
        case: case.into(),
        file_name,
        text,
    })
}
