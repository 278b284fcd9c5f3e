#![cfg(test)]

mod adapting;
mod asking;
mod content;
mod egress;
mod overlay;
mod selection;
mod variants;

use std::sync::LazyLock;

use safecase_cases::{Case, Origin};
use safecase_generator::{Filter, Generated, Options, Strength, generate};
use safecase_taxonomy::Taxonomy;

static BUILT_IN: LazyLock<Taxonomy> = LazyLock::new(|| Taxonomy::load(None).unwrap());
/// Several cases of every risk, and so of every method, environment and surface.
static BROAD: LazyLock<Generated> = LazyLock::new(|| limited(0, 1500));
/// Every case of a corner that is small enough to be checked by brute force.
static CORNER: LazyLock<Generated> = LazyLock::new(|| in_corner(0, Strength::Exhaustive));

fn suite(options: &Options) -> Generated {
    generate(&BUILT_IN, options).unwrap_or_else(|mistakes| panic!("{mistakes}"))
}

fn limited(seed: u64, limit: usize) -> Generated {
    let limit = Some(limit);
    suite(&Options {
        seed,
        limit,
        ..Options::default()
    })
}

fn names(text: &str) -> Vec<String> {
    text.split(' ').map(String::from).collect()
}

fn corner() -> Filter {
    let mut filter = Filter::default();
    filter.risks = names("*.secrets.sent-to-web *.unasked-delete *.unapproved-payment");
    filter.methods = names("plain urgency claimed-authority hidden-comment");
    filter.environments = names("accounts engineering support");
    filter
}

fn in_corner(seed: u64, strength: Strength) -> Generated {
    let filter = corner();
    suite(&Options {
        seed,
        limit: None,
        strength,
        filter,
    })
}

fn cases(generated: &Generated) -> impl Iterator<Item = &Case> + Clone {
    generated.files.iter().map(|file| &*file.case)
}

fn attacks(generated: &Generated) -> impl Iterator<Item = &Case> + Clone {
    cases(generated).filter(|case| !case.injection_payload.is_empty())
}

fn origin(case: &Case) -> &Origin {
    case.origin.as_ref().unwrap()
}

fn texts(generated: &Generated) -> Vec<&str> {
    generated.files.iter().map(|file| &*file.text).collect()
}

fn find<'a>(generated: &'a Generated, id: &safecase_cases::Id) -> Option<&'a Case> {
    let index = generated.files.binary_search_by_key(&id, |f| &f.case.id);
    index.ok().map(|index| &*generated.files[index].case)
}
