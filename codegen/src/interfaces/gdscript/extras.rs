//! What only the editor uses of a game model. A script notes it, so that the model written from that is whole.

use ethogram_model::project::{Action, Event, Parameter, Sensor};

use super::syntax::{Notes, literal};

impl Notes {
    pub fn add_sensor_extras(&mut self, sensor: &Sensor) {
        self.add_texts("formerly", &sensor.formerly);
        self.add_text("unit", &sensor.unit);
        self.add_if(sensor.locates, "locates", "true");
        self.add_text("category", &sensor.category);
    }

    pub fn add_action_extras(&mut self, action: &Action) {
        self.add_texts("formerly", &action.formerly);
        self.add_if(!action.can_fail, "can_fail", "false");
        self.add_texts("channels", &action.channels);
        self.add_text("category", &action.category);
    }

    pub fn add_event_extras(&mut self, event: &Event) {
        self.add_texts("formerly", &event.formerly);
        self.add_text("category", &event.category);
    }

    pub fn add_parameter_extras(&mut self, parameter: &Parameter) {
        self.add_texts("formerly", &parameter.formerly);
        self.add_text("default", &parameter.default.0);
        self.add_text("unit", &parameter.unit);
    }

    fn add_text(&mut self, key: &str, text: &str) {
        self.add_if(!text.is_empty(), key, &literal(text));
    }

    fn add_texts(&mut self, key: &str, texts: &[String]) {
        self.add_list(key, texts.iter().map(|text| literal(text)));
    }
}
