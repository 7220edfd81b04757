//! `ethogram orders`.

use std::collections::HashMap;
use std::io::{BufWriter, Write, stdout};

use ethogram_core::orders::{Order, Orders};
use ethogram_core::vocabulary::Vocabulary;
use ethogram_core::words::Words;
use serde_json::json;

use super::{Failure, Outcome, Subject};

#[derive(clap::Args)]
pub(super) struct ListOrders {
    #[command(flatten)]
    subject: Subject,
    /// The most orders to list. All are counted
    #[arg(long, value_name = "N", default_value_t = 100)]
    limit: usize,
    /// Print one JSON object, with the count and the orders
    #[arg(long)]
    json: bool,
}

impl ListOrders {
    pub fn run(self) -> Outcome {
        let project = self.subject.open()?;
        let behaviour = self.subject.behaviour(&project)?;
        let Some(tree) = behaviour.tree() else {
            let message = format!("“{}” has no execution orders. Name a goal tree with --behaviour.", behaviour.name);
            return Err(Failure::about(&self.subject.file, message));
        };
        self.subject.compile(&project)?;
        let (orders, vocabulary) = (Orders::of(tree), Vocabulary::new(&project));
        let names: HashMap<_, _> =
            tree.nodes.values().map(|node| (node.id, Words::new(&vocabulary).node(node))).collect();
        let named = |order: Order| order.steps.iter().map(|step| names[step].as_str()).collect::<Vec<_>>();
        let (listed, mut out) =
            (orders.iter().take(self.limit).map(named).enumerate(), BufWriter::new(stdout().lock()));
        if self.json {
            write!(out, "{{\"count\":{},\"orders\":[", orders.count())?;
            for (index, order) in listed {
                write!(out, "{}{}", if index == 0 { "" } else { "," }, json!(order))?;
            }
            writeln!(out, "]}}")?;
        } else {
            let at_least = if orders.count() == u64::MAX { "At least " } else { "" };
            writeln!(
                out,
                "{at_least}{} execution order{}",
                orders.count(),
                if orders.count() == 1 { "" } else { "s" }
            )?;
            for (index, order) in listed {
                writeln!(out, "{}. {}", index + 1, order.join(" → "))?;
            }
        }
        Ok(out.flush()?)
    }
}
