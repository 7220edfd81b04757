//! The compiler's errors lead whoever adds a kind of node or behaviour to every place that must decide about it.
//!
//! That holds only while no code decides for kinds that it does not name. Asking for one kind alone is fine.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use syn::parse::ParseStream;
use syn::visit::{self, Visit};
use syn::{Expr, Pat, Token, UseTree};

/// The project's enums, and the runtime's.
const KINDS: [&str; 3] = ["NodeKind", "Graph", "BehaviourKind"];
/// Each gives a behaviour's graph if it is of one kind.
const ACCESSORS: [&str; 4] = ["tree", "machine", "table", "drives"];
const FOLDERS: [&str; 3] = ["app/src", "codegen/src", "core"];

/// The steps from a whole pattern to a part of it.
type Position = Vec<String>;

#[derive(Default)]
struct Guard {
    variants: BTreeSet<String>,
    scope: Scope,
    /// The one that was last entered.
    function: String,
    breaches: Vec<String>,
}

#[derive(Clone, Default)]
struct Scope {
    /// Other names for a kind, such as `Self`.
    aliases: Vec<String>,
    has_bare_variants: bool,
}

/// What a pattern is made of, each with the step that leads there. Alternatives and brackets are no step.
fn inner_patterns(pattern: &Pat) -> Vec<(Option<String>, &Pat)> {
    let name = |path: &syn::Path| path.segments.last().map(|last| last.ident.to_string()).unwrap_or_default();
    let step = |owner: &str, place: usize| Some(format!("{owner}.{place}"));
    match pattern {
        Pat::Or(or) => or.cases.iter().map(|case| (None, case)).collect(),
        Pat::Paren(inner) => vec![(None, &*inner.pat)],
        Pat::Reference(inner) => vec![(None, &*inner.pat)],
        Pat::Ident(named) => named.subpat.iter().map(|(_, inner)| (None, &**inner)).collect(),
        Pat::Tuple(tuple) => tuple.elems.iter().zip(0..).map(|(inner, place)| (step("", place), inner)).collect(),
        Pat::TupleStruct(tuple) => {
            tuple.elems.iter().zip(0..).map(|(inner, place)| (step(&name(&tuple.path), place), inner)).collect()
        }
        Pat::Struct(record) => record.fields.iter().map(|field| (Some(name(&record.path)), &*field.pat)).collect(),
        _ => Vec::new(),
    }
}

/// Whether a pattern takes whatever stands in a position.
fn takes_any(pattern: &Pat, position: &[String]) -> bool {
    match pattern {
        Pat::Wild(_) => true,
        Pat::Ident(named) if named.subpat.is_none() => !named.ident.to_string().starts_with(char::is_uppercase),
        _ => inner_patterns(pattern).into_iter().any(|(step, inner)| match step {
            None => takes_any(inner, position),
            Some(step) => position.split_first().is_some_and(|(first, rest)| *first == step && takes_any(inner, rest)),
        }),
    }
}

impl Guard {
    fn is_kind(&self, name: &syn::Ident) -> bool {
        KINDS.iter().any(|kind| name == kind) || self.scope.aliases.iter().any(|alias| name == alias)
    }

    fn variant_of(&self, pattern: &Pat) -> Option<String> {
        let path: Vec<&syn::Ident> = match pattern {
            Pat::TupleStruct(syn::PatTupleStruct { path, .. })
            | Pat::Struct(syn::PatStruct { path, .. })
            | Pat::Path(syn::PatPath { path, .. }) => path.segments.iter().map(|segment| &segment.ident).collect(),
            Pat::Ident(named) => vec![&named.ident],
            _ => return None,
        };
        match path[..] {
            [.., kind, variant] if self.is_kind(kind) => Some(variant.to_string()),
            [variant] if self.scope.has_bare_variants => self.variants.get(&variant.to_string()).cloned(),
            _ => None,
        }
    }

    /// The variants that a pattern names, each with its position.
    fn named_in(&self, pattern: &Pat) -> BTreeSet<(Position, String)> {
        if let Some(variant) = self.variant_of(pattern) {
            return BTreeSet::from([(Position::new(), variant)]);
        }
        let mut named = BTreeSet::new();
        for (step, inner) in inner_patterns(pattern) {
            for (position, variant) in self.named_in(inner) {
                named.insert((step.iter().cloned().chain(position).collect(), variant));
            }
        }
        named
    }

    fn tests_for_a_kind(&self, condition: &Expr) -> bool {
        match condition {
            Expr::Let(test) => !self.named_in(&test.pat).is_empty(),
            Expr::Binary(chain) => self.tests_for_a_kind(&chain.left) || self.tests_for_a_kind(&chain.right),
            _ => false,
        }
    }

    fn refuse_several(&mut self, pattern: &Pat) {
        let named = Vec::from_iter(self.named_in(pattern));
        if named.windows(2).any(|pair| pair[0].0 == pair[1].0) {
            self.report("it picks some kinds, and says nothing of the others");
        }
    }

    fn report(&mut self, breach: &str) {
        self.breaches.push(format!("fn {}: {breach}", self.function));
    }

    fn scoped(&mut self, inside: impl FnOnce(&mut Self)) {
        let outer = self.scope.clone();
        inside(self);
        self.scope = outer;
    }
}

impl Visit<'_> for Guard {
    fn visit_item_mod(&mut self, module: &syn::ItemMod) {
        if module.ident != "tests" {
            self.scoped(|guard| visit::visit_item_mod(guard, module));
        }
    }

    fn visit_item_impl(&mut self, block: &syn::ItemImpl) {
        self.scoped(|guard| {
            if let syn::Type::Path(ty) = &*block.self_ty
                && ty.path.segments.last().is_some_and(|last| guard.is_kind(&last.ident))
            {
                guard.scope.aliases.push("Self".into());
            }
            visit::visit_item_impl(guard, block);
        });
    }

    fn visit_signature(&mut self, signature: &syn::Signature) {
        self.function = signature.ident.to_string();
    }

    fn visit_block(&mut self, block: &syn::Block) {
        self.scoped(|guard| visit::visit_block(guard, block));
    }

    fn visit_use_tree(&mut self, tree: &UseTree) {
        match tree {
            UseTree::Path(path) if self.is_kind(&path.ident) => self.scope.has_bare_variants = true,
            UseTree::Rename(alias) if self.is_kind(&alias.ident) => self.scope.aliases.push(alias.rename.to_string()),
            _ => visit::visit_use_tree(self, tree),
        }
    }

    fn visit_expr_match(&mut self, choice: &syn::ExprMatch) {
        let named = choice.arms.iter().flat_map(|arm| self.named_in(&arm.pat));
        let positions: BTreeSet<Position> = named.map(|(position, _)| position).collect();
        for arm in choice.arms.iter().filter(|arm| arm.guard.is_none()) {
            if self.named_in(&arm.pat).is_empty() && positions.iter().any(|position| takes_any(&arm.pat, position)) {
                self.report("this arm would take a new kind");
            }
        }
        visit::visit_expr_match(self, choice);
    }

    fn visit_expr_if(&mut self, choice: &syn::ExprIf) {
        if let Some((_, otherwise)) = &choice.else_branch
            && let Expr::If(next) = &**otherwise
            && self.tests_for_a_kind(&choice.cond)
            && self.tests_for_a_kind(&next.cond)
        {
            self.report("this chain stands in for a match");
        }
        visit::visit_expr_if(self, choice);
    }

    fn visit_expr_let(&mut self, test: &syn::ExprLet) {
        self.refuse_several(&test.pat);
        visit::visit_expr_let(self, test);
    }

    fn visit_local(&mut self, local: &syn::Local) {
        if local.init.as_ref().is_some_and(|init| init.diverge.is_some()) {
            self.refuse_several(&local.pat);
        }
        visit::visit_local(self, local);
    }

    fn visit_macro(&mut self, call: &syn::Macro) {
        let pattern_of_matches = |input: ParseStream<'_>| -> syn::Result<Pat> {
            input.parse::<Expr>()?;
            input.parse::<Token![,]>()?;
            let pattern = Pat::parse_multi_with_leading_vert(input)?;
            if input.parse::<Option<Token![if]>>()?.is_some() {
                input.parse::<Expr>()?;
            }
            input.parse::<Option<Token![,]>>()?;
            Ok(pattern)
        };
        if call.path.is_ident("matches") {
            self.refuse_several(&call.parse_body_with(pattern_of_matches).unwrap());
        }
    }

    fn visit_expr_method_call(&mut self, call: &syn::ExprMethodCall) {
        if let Expr::MethodCall(first) = &*call.receiver
            && (call.method == "is_some" || call.method == "is_none")
            && first.args.is_empty()
            && ACCESSORS.iter().any(|accessor| first.method == accessor)
        {
            self.report("it divides behaviours into one kind and all the others");
        }
        visit::visit_expr_method_call(self, call);
    }
}

fn variants_in(file: &syn::File) -> impl Iterator<Item = String> {
    let enums = file.items.iter().filter_map(|item| if let syn::Item::Enum(it) = item { Some(it) } else { None });
    let kinds = enums.filter(|it| KINDS.iter().any(|kind| it.ident == kind));
    kinds.flat_map(|kind| &kind.variants).map(|variant| variant.ident.to_string())
}

fn breaches_in(file: &syn::File, variants: &BTreeSet<String>) -> Vec<String> {
    let mut guard = Guard { variants: variants.clone(), ..Guard::default() };
    guard.visit_file(file);
    guard.breaches
}

/// The Rust files of the product, without its tests.
fn sources(path: &Path) -> Vec<PathBuf> {
    if path.file_stem().is_some_and(|stem| stem == "tests") {
        Vec::new()
    } else if path.is_dir() {
        fs::read_dir(path).unwrap().flat_map(|entry| sources(&entry.unwrap().path())).collect()
    } else {
        Vec::from_iter(path.extension().is_some_and(|ending| ending == "rs").then(|| path.to_owned()))
    }
}

#[test]
fn no_code_decides_for_a_kind_that_it_does_not_name() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap();
    let paths = FOLDERS.iter().flat_map(|folder| sources(&root.join(folder)));
    let files = Vec::from_iter(paths.map(|path| (syn::parse_file(&fs::read_to_string(&path).unwrap()).unwrap(), path)));
    let variants = BTreeSet::from_iter(files.iter().flat_map(|(file, _)| variants_in(file)));
    assert!(variants.contains("Cooldown") && variants.contains("Drives"), "KINDS is out of date");
    let mut report = Vec::new();
    for (file, path) in &files {
        let path = path.strip_prefix(root).unwrap().display();
        report.extend(breaches_in(file, &variants).into_iter().map(|breach| format!("{path}, {breach}")));
    }
    assert!(report.is_empty(), "Match on every kind here, or ask a method that does:\n{}", report.join("\n"));
}

#[test]
fn the_guard_knows_each_way_around_a_match() {
    let variants = BTreeSet::from(["Call".to_owned(), "Not".to_owned()]);
    let count = |body: &str| {
        let file = syn::parse_file(&format!("impl Graph {{ fn f() {{ {body}; }} }}")).unwrap();
        breaches_in(&file, &variants).len()
    };
    for breach in [
        "match k { NodeKind::Call(_) => 1, _ => 2 }",
        "match k { Self::Tree(_) => 1, other => 2 }",
        "use NodeKind::*; match k { Call(_) => 1, _ => 2 }",
        "use program::NodeKind as Lowered; match k { Lowered::Call { .. } => 1, _ => 2 }",
        "match k { Some(Graph::Tree(_)) => 1, Some(_) => 2, None => 3 }",
        "match k { (Slot::Only, &NodeKind::Not(_)) => 1, (Slot::Only, _) => 2 }",
        "matches!(k, NodeKind::Call(_) | NodeKind::Not(_) if ready)",
        "if let NodeKind::Call(it) | NodeKind::Action(it) = k {}",
        "let (Graph::Tree(_) | Graph::Table(_)) = k else { return }",
        "if let Graph::Tree(_) = k {} else if let Graph::Table(_) = k {} else {}",
        "behaviour.tree().is_some()",
    ] {
        assert_eq!(count(breach), 1, "{breach}");
    }
    for fine in [
        "match k { Some(Graph::Tree(_) | Graph::Table(_)) => 1, None => 2 }",
        "match k { _ if empty => 0, NodeKind::Call(_) => 1 }",
        "match k { Work::Call(_) => 1, _ => 2 }",
        "matches!(k, NodeKind::Call(_))",
        "let Some(tree) = behaviour.tree() else { return }",
    ] {
        assert_eq!(count(fine), 0, "{fine}");
    }
}
