//! Drops what nothing mentions, and tidies what lints would object to, so that the writers need not keep count.
//!
//! It goes by names alone. So it can keep something needless, but never drops something needed.

use std::collections::{HashMap, HashSet};

use proc_macro2::{Ident, TokenStream, TokenTree};
use quote::{ToTokens, format_ident};
use syn::visit_mut::{self, VisitMut};
use syn::{ImplItem, Item, ItemImpl, UseTree, Visibility};

fn mentions(tokens: TokenStream, found: &mut Vec<String>) {
    for token in tokens {
        match token {
            TokenTree::Ident(ident) => found.push(ident.to_string()),
            TokenTree::Group(group) => mentions(group.stream(), found),
            // A format string can name a constant.
            TokenTree::Literal(literal) => {
                let text = literal.to_string();
                found.extend(text.split('{').skip(1).filter_map(|rest| Some(rest.split_once('}')?.0.to_owned())));
            }
            TokenTree::Punct(_) => {}
        }
    }
}

pub(super) fn item_name(item: &Item) -> Option<(&Ident, &Visibility)> {
    Some(match item {
        Item::Const(item) => (&item.ident, &item.vis),
        Item::Enum(item) => (&item.ident, &item.vis),
        Item::Fn(item) => (&item.sig.ident, &item.vis),
        Item::Struct(item) => (&item.ident, &item.vis),
        Item::Trait(item) => (&item.ident, &item.vis),
        Item::Type(item) => (&item.ident, &item.vis),
        _ => return None,
    })
}

fn member_name(member: &ImplItem) -> Option<(&Ident, &Visibility)> {
    match member {
        ImplItem::Const(member) => Some((&member.ident, &member.vis)),
        ImplItem::Fn(member) => Some((&member.sig.ident, &member.vis)),
        _ => None,
    }
}

/// The name of our type that an `impl` is for, or else of its trait.
fn subject(block: &ItemImpl) -> String {
    let path = match (&*block.self_ty, &block.trait_) {
        (syn::Type::Path(ty), _) if !ty.path.segments[0].ident.to_string().starts_with(char::is_lowercase) => {
            Some(&ty.path)
        }
        (_, implemented) => implemented.as_ref().map(|(_, path, _)| path),
    };
    path.and_then(|path| path.segments.last()).map(|last| last.ident.to_string()).unwrap_or_default()
}

/// A piece of code, which is live once all the names that it needs have been mentioned.
struct Piece {
    needs: Vec<String>,
    mentions: Vec<String>,
}

#[derive(Default)]
pub(super) struct Liveness {
    pieces: Vec<Piece>,
    live: HashSet<String>,
}

impl Liveness {
    fn add(&mut self, needs: Vec<String>, code: impl ToTokens) {
        let mut found = Vec::new();
        mentions(code.into_token_stream(), &mut found);
        self.pieces.push(Piece { needs, mentions: found });
    }

    /// In the items at the top, whatever is `pub` is offered, and so live.
    pub fn consider(&mut self, items: &[Item], at_top: bool) {
        let needed = |name: Option<(&Ident, &Visibility)>| {
            name.filter(|(_, vis)| !(at_top && matches!(vis, Visibility::Public(_)))).map(|(name, _)| name.to_string())
        };
        for item in items {
            match item {
                Item::Impl(block) if block.trait_.is_none() => {
                    self.add(vec![subject(block)], &block.generics);
                    for member in &block.items {
                        self.add([subject(block)].into_iter().chain(needed(member_name(member))).collect(), member);
                    }
                }
                Item::Impl(block) => self.add(vec![subject(block)], block),
                // An import makes nothing live, and goes with what it imports.
                Item::Use(_) if !at_top => {}
                _ => self.add(needed(item_name(item)).into_iter().collect(), item),
            }
        }
    }

    pub fn solve(&mut self) {
        let mut waiting: HashMap<&str, Vec<&Piece>> = HashMap::new();
        let mut ready: Vec<&Piece> = self.pieces.iter().collect();
        while let Some(piece) = ready.pop() {
            if let Some(missing) = piece.needs.iter().find(|name| !self.live.contains(*name)) {
                waiting.entry(missing).or_default().push(piece);
                continue;
            }
            for name in &piece.mentions {
                if self.live.insert(name.clone()) {
                    ready.extend(waiting.remove(name.as_str()).unwrap_or_default());
                }
            }
        }
    }

    pub fn prune(&self, items: &mut Vec<Item>) {
        let is_live =
            |name: Option<(&Ident, &Visibility)>| name.is_none_or(|(name, _)| self.live.contains(&name.to_string()));
        items.retain_mut(|item| match item {
            Item::Impl(block) => {
                if block.trait_.is_none() {
                    block.items.retain(|member| is_live(member_name(member)));
                }
                self.live.contains(&subject(block)) && (block.trait_.is_some() || !block.items.is_empty())
            }
            Item::Use(import) if matches!(import.vis, Visibility::Inherited) => self.prune_import(&mut import.tree),
            _ => is_live(item_name(item)),
        });
    }

    /// False if nothing is left of it.
    fn prune_import(&self, tree: &mut UseTree) -> bool {
        match tree {
            UseTree::Path(path) => self.prune_import(&mut path.tree),
            UseTree::Name(name) => self.live.contains(&name.ident.to_string()),
            UseTree::Group(group) => {
                let items = std::mem::take(&mut group.items).into_iter();
                group.items = items.filter_map(|mut item| self.prune_import(&mut item).then_some(item)).collect();
                !group.items.is_empty()
            }
            UseTree::Rename(_) | UseTree::Glob(_) => true,
        }
    }
}

/// Rewrites what a game's lints would object to. An unmentioned parameter gets a `_` before it.
pub(super) struct Tidy;

struct Unmentioned(Vec<String>);

impl Unmentioned {
    /// A name after a dot is a field or method, and one before a colon is a field or a path.
    fn by(body: &impl ToTokens) -> Self {
        fn locals(tokens: TokenStream, found: &mut Vec<String>) {
            let tokens: Vec<TokenTree> = tokens.into_iter().collect();
            let is = |place: usize, mark| matches!(tokens.get(place), Some(TokenTree::Punct(punct)) if punct.as_char() == mark);
            for (place, token) in tokens.iter().enumerate() {
                match token {
                    TokenTree::Ident(_) if is(place.wrapping_sub(1), '.') || is(place + 1, ':') => {}
                    TokenTree::Ident(_) if is(place.wrapping_sub(1), ':') && is(place.wrapping_sub(2), ':') => {}
                    TokenTree::Ident(ident) => found.push(ident.to_string()),
                    TokenTree::Group(group) => locals(group.stream(), found),
                    _ => {}
                }
            }
        }
        let mut found = Vec::new();
        locals(body.to_token_stream(), &mut found);
        Self(found)
    }
}

impl VisitMut for Unmentioned {
    fn visit_pat_ident_mut(&mut self, pattern: &mut syn::PatIdent) {
        let name = pattern.ident.to_string();
        if !name.starts_with('_') && !self.0.contains(&name) {
            pattern.ident = format_ident!("_{name}");
        }
    }
}

impl VisitMut for Tidy {
    fn visit_impl_item_fn_mut(&mut self, function: &mut syn::ImplItemFn) {
        visit_mut::visit_impl_item_fn_mut(self, function);
        Unmentioned::by(&function.block).visit_signature_mut(&mut function.sig);
    }

    fn visit_expr_closure_mut(&mut self, closure: &mut syn::ExprClosure) {
        visit_mut::visit_expr_closure_mut(self, closure);
        let mut unmentioned = Unmentioned::by(&closure.body);
        closure.inputs.iter_mut().for_each(|input| unmentioned.visit_pat_mut(input));
    }

    /// A block that ends in `let name = call(); name` ends in `call()`.
    fn visit_block_mut(&mut self, block: &mut syn::Block) {
        visit_mut::visit_block_mut(self, block);
        if let [.., syn::Stmt::Local(local), syn::Stmt::Expr(syn::Expr::Path(last), None)] = &block.stmts[..]
            && matches!(&local.pat, syn::Pat::Ident(name) if last.path.is_ident(&name.ident))
            && let Some(call @ syn::Expr::MethodCall(_)) = local.init.as_ref().map(|init| &*init.expr)
        {
            let call = syn::Stmt::Expr(call.clone(), None);
            block.stmts.splice(block.stmts.len() - 2.., [call]);
        }
    }

    /// `Pattern => { call(); }` becomes `Pattern => call(),` for our own methods, which answer nothing there.
    fn visit_arm_mut(&mut self, arm: &mut syn::Arm) {
        visit_mut::visit_arm_mut(self, arm);
        if let syn::Expr::Block(block) = &*arm.body
            && let [syn::Stmt::Expr(call @ syn::Expr::MethodCall(method), Some(_))] = &block.block.stmts[..]
            && method.receiver.to_token_stream().to_string() == "self"
        {
            *arm.body = call.clone();
        }
    }
}

pub(super) fn names_in(code: &impl ToTokens) -> HashSet<String> {
    let mut found = Vec::new();
    mentions(code.to_token_stream(), &mut found);
    found.into_iter().collect()
}
