//! TEMP
use crate::{Error, Labels, Network, Vectors};
use nettention_models::Observer;
use nettention_report::{Map, Report};
pub struct LabelStudy<'a>(&'a Labels);
impl<'a> LabelStudy<'a> {
    pub fn of(
        n: &'a Network,
        _: &Vectors,
        _: bool,
        _: u64,
        _: Option<&dyn Observer>,
    ) -> Result<Option<Self>, Error> {
        Ok(n.labels().map(Self))
    }
    pub fn doubted(&self) -> Vec<u32> {
        Vec::new()
    }
    pub fn colour(&self, map: &mut Map) {
        let l = self.0;
        map.add_categories(&l.name, |node: u32| {
            l.classes[node as usize].map_or("", |c| &l.names[c as usize])
        });
    }
    pub fn add(&self, _: &mut Report) {}
    pub fn add_checks(&self, _: &mut Report) {}
    pub fn has_classes_to_score(&self) -> bool {
        self.0.classes.iter().flatten().count() >= super::scores::FEWEST_LABELS
    }
}
