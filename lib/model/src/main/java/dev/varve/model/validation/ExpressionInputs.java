package dev.varve.model.validation;

import java.util.List;
import java.util.Map;

/**
 * The properties that an entity's expressions read. Following them never leads into a cycle.
 *
 * @param ofProperties by the name of the derived property
 * @param ofRules by the name of the rule
 */
record ExpressionInputs(Map<String, List<String>> ofProperties, Map<String, List<String>> ofRules) {}
