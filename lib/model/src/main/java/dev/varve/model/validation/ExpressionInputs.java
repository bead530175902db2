package dev.varve.model.validation;

import java.util.List;
import java.util.Map;

/** The properties that each derived property and each rule of an entity reads, by its name. There is no cycle. */
record ExpressionInputs(Map<String, List<String>> ofProperties, Map<String, List<String>> ofRules) {}
