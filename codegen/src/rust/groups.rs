//! Groups, and Weighted choice.

use ethogram_runtime::internal::definition::{ExprIx, NodeIx, NodeKind, Order};
use ethogram_runtime::internal::keys::Aspect;
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};

use super::interface::count;
use super::tree::{Body, on_beginning, status};
use super::unit::{Owner, Unit};

/// A longer group loops over a `match`, so that resuming it does not cost by its length.
const LONGEST_WRITTEN_OUT: usize = 4;

/// Runs the statements that go with a value of `subject`, if any do. It is evaluated even if none can.
pub(super) fn switch(subject: TokenStream, cases: impl IntoIterator<Item = (TokenStream, TokenStream)>) -> TokenStream {
    let (values, statements): (Vec<TokenStream>, Vec<TokenStream>) =
        cases.into_iter().filter(|(_, statements)| !statements.is_empty()).unzip();
    match values.len() {
        0 => quote!(_ = #subject;),
        1 => quote!(#(if #subject == #values { #statements })*),
        _ => quote!(match #subject { #(#values => { #statements })* _ => {} }),
    }
}

/// The cases of a [`switch`] on a place among children.
pub(super) fn by_place(statements: Vec<TokenStream>) -> impl Iterator<Item = (TokenStream, TokenStream)> {
    statements.into_iter().enumerate().map(|(place, statements)| (count(place).into_token_stream(), statements))
}

#[derive(Clone, Copy)]
pub(super) struct Group<'a> {
    /// It is OR. So this is also the result of a child that decides it.
    pub any: bool,
    pub together: bool,
    pub stop_early: bool,
    pub order: Order,
    pub resumes: bool,
    pub ends_with_first: bool,
    pub children: &'a [NodeIx],
}

impl Group<'_> {
    /// The mark of a child that has ended with `status`.
    pub fn mark(&self) -> TokenStream {
        let deciding = status(self.any);
        quote!(if status == #deciding { marks::HAS_DECIDED } else { marks::HAS_RUN })
    }
}

impl<'a> Unit<'a> {
    fn group_at(&self, index: NodeIx) -> Option<Group<'a>> {
        let NodeKind::Group { any, together, stop_early, order, resumes, ends_with_first, ref children } =
            self.behaviour.nodes[index as usize].kind
        else {
            return None;
        };
        Some(Group { any, together, stop_early, order, resumes, ends_with_first, children })
    }

    /// The place of the child that runs. One past the last is none.
    pub(super) fn current(&mut self, owner: Owner, children: usize) -> TokenStream {
        self.counter(owner, Aspect::Child, children)
    }

    /// Ticks the child at a place.
    fn dispatch(&mut self, body: &Body, place: &TokenStream, children: &[NodeIx]) -> TokenStream {
        let mut ticks: Vec<TokenStream> =
            children.iter().map(|&child| self.child(body, child, quote!(begin))).collect();
        let last = ticks.pop();
        let places = (0..ticks.len()).map(count);
        if ticks.is_empty() { quote!(#last) } else { quote!(match #place { #(#places => #ticks,)* _ => #last }) }
    }

    /// Says that a loop's next child begins, unless no child cares.
    fn begin_again(&self, children: &[NodeIx], first: TokenStream) -> [Option<TokenStream>; 2] {
        let matters = children.iter().any(|&child| self.lasting[child as usize]);
        [quote!(let mut begin = #first;), quote!(begin = true;)].map(|code| matters.then_some(code))
    }

    pub(super) fn group(&mut self, body: &Body) -> TokenStream {
        match self.group_at(body.index) {
            None => body.end(false),
            Some(group) if group.children.is_empty() => body.end(!group.any),
            Some(group) if !body.lasts => self.instant_group(body, group),
            Some(group) if group.together => self.together(body, group),
            Some(group) if self.traits.nodes[body.index as usize].has_marks => self.marked(body, group),
            Some(group) => self.in_order(body, group),
        }
    }

    fn instant_group(&mut self, body: &Body, Group { any, stop_early, children, .. }: Group<'_>) -> TokenStream {
        let results: Vec<TokenStream> = children.iter().map(|&child| self.result_of(child)).collect();
        let not = (!any).then(|| quote!(!));
        if stop_early {
            let settled = body.end(any);
            let unsettled = body.end(!any);
            return quote!(#(if #not #results { return #settled; })* #unsettled);
        }
        let give = body.give(quote!(#not results.contains(&#any)));
        quote!(let results = [#(#results),*]; #give)
    }

    fn in_order(&mut self, body: &Body, Group { any, stop_early, children, .. }: Group<'_>) -> TokenStream {
        let deciding = status(any);
        let settled = body.end(any);
        let unsettled = body.end(!any);
        let (reset, decide, result) = if stop_early {
            (quote!(), quote!(return #settled;), unsettled)
        } else {
            let decided = self.flag(body.owner, Aspect::Decided);
            (quote!(#decided = false;), quote!(#decided = true;), quote!(if #decided { #settled } else { #unsettled }))
        };
        let current = self.cursor(body.owner, children.len());
        let length = count(children.len());
        let beyond = count(children.len() + 1);
        let [rebind, afresh] = self.begin_again(children, quote!(begin));
        let open = quote! {
            #rebind
            if begin {
                #current = 0;
                #reset
            } else if #current > #length {
                #current -= #beyond;
                #afresh
            }
        };
        if (2..=LONGEST_WRITTEN_OUT).contains(&children.len()) {
            let last_lasting = children.iter().rposition(|&child| self.lasting[child as usize]).unwrap_or(0);
            let steps = children.iter().enumerate().map(|(place, &child)| {
                let tick = self.status_of(child, quote!(begin));
                let wait = self.lasting[child as usize].then(|| {
                    quote!(if status == Status::Running {
                        return status;
                    })
                });
                let step = quote!(let status = #tick; #wait if status == #deciding { #decide });
                let here = count(place);
                let next = count(place + 1);
                let afresh = (place < last_lasting).then(|| quote!(begin = true;));
                let move_on = (place + 1 < children.len()).then(|| quote!(#current = #next;));
                quote!(if #current == #here { #step #move_on #afresh })
            });
            let steps: Vec<TokenStream> = steps.collect();
            return quote!(#open #(#steps)* #result);
        }
        let tick = self.dispatch(body, &current, children);
        quote! {
            #open
            while #current < #length {
                let status = #tick;
                if status == Status::Running { return status; }
                if status == #deciding { #decide }
                #current += 1;
                #afresh
            }
            #result
        }
    }

    /// A group in order whose marks say which children have had their turn.
    fn marked(&mut self, body: &Body, group: Group<'_>) -> TokenStream {
        let marks = self.marks(body.index);
        let current = self.current(body.owner, group.children.len());
        let length = count(group.children.len());
        let start_over = match (group.order, group.resumes) {
            (Order::TakingTurns, _) => quote!(if begin && !marks::any_left(&#marks) { #marks.fill(marks::UNMARKED); }),
            (_, true) => quote!(),
            (_, false) => quote!(if begin { #marks.fill(marks::UNMARKED); }),
        };
        let deed = self.note_deed();
        let draw = match group.order {
            Order::Shuffled => quote!(if marks::needs_draw(&#marks) { #deed Some(&mut *cx.random) } else { None }),
            Order::Drawn | Order::TakingTurns => quote!(None),
        };
        let deciding = status(group.any);
        let settled = body.end(group.any);
        let unsettled = body.end(!group.any);
        let tick = self.dispatch(body, &current, group.children);
        let mark = group.mark();
        let turn = quote! {
            if begin {
                let random = #draw;
                let Some(next) = marks::begin_next(&mut #marks, random) else {
                    return if marks::wind_up(&mut #marks) { #settled } else { #unsettled };
                };
                #current = next as _;
            }
            let status = #tick;
            if status == Status::Running { return status; }
            #marks[#current as usize] = #mark;
        };
        if group.order == Order::TakingTurns {
            let give = body.give(quote!(status));
            return quote!(#start_over let begin = begin || #current >= #length; #turn #give);
        }
        let stop_early =
            group.stop_early.then(|| quote!(if status == #deciding { #marks.fill(marks::UNMARKED); return #settled; }));
        let pause = self.pauses_after(&current, group.children).map(
            |pauses| quote!(if #pauses && marks::any_left(&#marks) { #current = #length; return Status::Running; }),
        );
        quote! {
            #start_over
            let mut begin = begin || #current >= #length;
            loop { #turn #stop_early #pause begin = true; }
        }
    }

    pub(super) fn stop_group(&mut self, index: NodeIx) -> TokenStream {
        let Some(group) = self.group_at(index).filter(|group| !group.children.is_empty()) else { return quote!() };
        if group.together {
            return self.stop_together(index, group.children, false);
        }
        let stop = self.stop_current(index);
        if group.order != Order::TakingTurns || group.resumes {
            return stop;
        }
        let marks = self.marks(index);
        let current = self.current(Owner::Node(index), group.children.len());
        quote!(#stop if let Some(mark) = #marks.get_mut(#current as usize) { *mark = marks::HAS_RUN; })
    }

    /// Stops the child that runs, in a node that runs one at a time.
    pub(super) fn stop_current(&mut self, index: NodeIx) -> TokenStream {
        let children = self.behaviour.nodes[index as usize].kind.children();
        let current = match self.group_at(index) {
            Some(_) if !self.traits.nodes[index as usize].has_marks => self.cursor(Owner::Node(index), children.len()),
            _ => self.current(Owner::Node(index), children.len()),
        };
        let stops: Vec<TokenStream> = children.iter().map(|&child| self.stop_node(child).unwrap_or_default()).collect();
        if stops.iter().all(TokenStream::is_empty) { quote!() } else { switch(current, by_place(stops)) }
    }

    pub(super) fn weighted_choice(&mut self, body: &Body, options: &[(ExprIx, NodeIx)]) -> TokenStream {
        let failure = body.end(false);
        if options.is_empty() {
            return failure;
        }
        let marks = self.traits.nodes[body.index as usize].has_marks.then(|| self.marks(body.index));
        let weights = options.iter().enumerate().map(|(place, &(weight, child))| {
            let weight = self.expr(weight);
            let place = count(place);
            let is_tried = marks.as_ref().map(|marks| quote!(#marks[#place] == marks::HAS_RUN));
            let left_out: Vec<TokenStream> = is_tried.into_iter().chain(self.unavailable(child)).collect();
            if left_out.is_empty() { weight } else { quote!(if #(#left_out)||* { 0.0 } else { #weight }) }
        });
        let weights: Vec<TokenStream> = weights.collect();
        let current = self.current(body.owner, options.len());
        let deed = self.note_deed();
        let draw = quote! {
            let weights = [#(#weights),*];
            let point = cx.random.point_within(random::total_weight(weights));
            let Some(drawn) = point.and_then(|point| random::weight_at(point, weights)) else { return #failure; };
            #deed
            #current = drawn as _;
        };
        let draw = on_beginning(body, draw);
        let children: Vec<NodeIx> = options.iter().map(|option| option.1).collect();
        let tick = self.dispatch(body, &current, &children);
        let Some(marks) = marks else {
            let tick = body.give_outcome(tick);
            return quote!(#draw #tick);
        };
        let length = count(children.len());
        let give = body.give(quote!(status));
        let pause = self.pauses_after(&current, &children);
        let pause = pause.map(|pauses| quote!(if #pauses { #current = #length; return Status::Running; }));
        quote! {
            if begin { #marks.fill(marks::UNMARKED); }
            let mut begin = begin || #current >= #length;
            loop {
                #draw
                let status = #tick;
                if status != Status::Failure { return #give; }
                #marks[#current as usize] = marks::HAS_RUN;
                #pause
                begin = true;
            }
        }
    }
}
