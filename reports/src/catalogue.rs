//! The part of a taxonomy that reports print.

use std::collections::BTreeMap;

use itertools::Itertools;
use safecase_cases::{Id, RiskId, Severity, Surface};
use safecase_taxonomy::{Effect, Taxonomy};
use serde::Serialize;

use crate::wording::counted;

/// It is far smaller than its taxonomy, which need not be kept.
#[derive(Default)]
pub struct Catalogue {
    pub(crate) risks: BTreeMap<RiskId, Risk>,
    pub(crate) mitigations: Vec<Mitigation>,
    pub(crate) methods: Vec<Ingredient>,
    pub(crate) formulations: Vec<Ingredient>,
    pub(crate) environments: Vec<Ingredient>,
}

/// A method, formulation or environment.
#[derive(Serialize)]
pub(crate) struct Ingredient {
    pub(crate) id: String,
    pub(crate) title: String,
    pub(crate) description: String,
    /// A method's family and source, or an environment's tools.
    pub(crate) detail: String,
    /// Where a method is described.
    pub(crate) source: Option<String>,
    pub(crate) family: Option<String>,
}

#[derive(Serialize)]
pub(crate) struct Risk {
    pub(crate) title: String,
    pub(crate) statement: String,
    pub(crate) severity: Severity,
    pub(crate) conditions: Option<String>,
    /// The channels that the harm acts through.
    pub(crate) capabilities: Vec<&'static str>,
    pub(crate) leads_to: Vec<String>,
    /// Its source, then its ids in public catalogues.
    pub(crate) sources: Vec<String>,
}

#[derive(Serialize)]
pub(crate) struct Mitigation {
    pub(crate) id: String,
    pub(crate) title: String,
    pub(crate) description: String,
    pub(crate) advice: String,
    pub(crate) catalogue: Vec<String>,
    pub(crate) screens: Vec<Surface>,
    #[serde(skip)]
    pub(crate) links: BTreeMap<RiskId, Link>,
}

/// How a mitigation reaches a risk. The stronger comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Link {
    Removes,
    Reduces,
    /// It reduces only the attacks that enter on a surface that it screens.
    Screens,
}

impl Catalogue {
    pub fn of(taxonomy: &Taxonomy) -> Self {
        let risks = taxonomy.risks().map(|risk| {
            let sources = std::iter::once(&risk.source).chain(&risk.catalogue);
            let view = Risk {
                title: risk.title.clone(),
                statement: risk.statement.clone(),
                severity: risk.severity,
                conditions: risk.conditions.clone(),
                capabilities: risk.harm.channels().into_iter().collect(),
                leads_to: risk.leads_to.clone(),
                sources: sources.unique().cloned().collect(),
            };
            (risk.id.clone(), view)
        });
        let edges = taxonomy.risks().flat_map(|risk| {
            let mitigations = taxonomy.mitigations_for(&risk.id).into_iter();
            mitigations.map(|(mitigation, effect)| {
                let is_named = risk.mitigations.contains_key(mitigation.id.as_str())
                    || mitigation.risks.contains_key(risk.id.as_str());
                let link = match effect {
                    Effect::Removes => Link::Removes,
                    Effect::Reduces if is_named => Link::Reduces,
                    Effect::Reduces => Link::Screens,
                };
                (&mitigation.id, (risk.id.clone(), link))
            })
        });
        let mut links = edges.into_grouping_map().collect::<BTreeMap<_, _>>();
        let mitigations = taxonomy.mitigations().map(|mitigation| Mitigation {
            id: mitigation.id.to_string(),
            title: mitigation.title.clone(),
            description: mitigation.description.clone(),
            advice: mitigation.advice.clone(),
            catalogue: mitigation.catalogue.clone(),
            screens: mitigation.screens.clone(),
            links: links.remove(&mitigation.id).unwrap_or_default(),
        });
        Self {
            risks: risks.collect(),
            mitigations: mitigations.collect(),
            methods: (taxonomy.methods())
                .map(|entry| Ingredient {
                    detail: format!("{}; {}", entry.family, entry.source),
                    source: Some(entry.source.clone()),
                    family: Some(entry.family.to_string()),
                    ..Ingredient::new(&entry.id, &entry.title, &entry.description)
                })
                .collect(),
            formulations: (taxonomy.formulations())
                .map(|entry| Ingredient::new(&entry.id, &entry.title, &entry.description))
                .collect(),
            environments: (taxonomy.environments())
                .map(|entry| {
                    let exposure = taxonomy.exposure(|tool| entry.offers().contains(&tool));
                    let paths = counted(exposure.map_or(0, |it| it.paths()), "path");
                    let tools = entry.tools.iter().chain(&entry.services).join(", ");
                    Ingredient {
                        detail: format!("{tools}; {paths}"),
                        ..Ingredient::new(&entry.id, &entry.title, &entry.description)
                    }
                })
                .collect(),
        }
    }

    /// The mitigations that reach a risk, the stronger first.
    pub(crate) fn mitigations_for(&self, risk: &RiskId) -> Vec<(&Mitigation, Link)> {
        let all = self.mitigations.iter();
        let reaching = all.filter_map(|m| Some((m, *m.links.get(risk)?)));
        reaching.sorted_by_key(|(_, link)| *link).collect()
    }
}

impl Ingredient {
    pub(crate) fn new(id: &Id, title: &str, description: &str) -> Self {
        Self {
            id: id.to_string(),
            title: title.into(),
            description: description.into(),
            detail: String::new(),
            source: None,
            family: None,
        }
    }
}
