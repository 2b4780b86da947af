package dev.landfall.dataflow.schedule;

import java.util.List;
import java.util.Map;

/** What a user asked for: a task, when to launch it, and the launches' own properties and arguments. */
record Schedule(String name, String task, Timing timing, Map<String, String> properties, List<String> arguments) {}
