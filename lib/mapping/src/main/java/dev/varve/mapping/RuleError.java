package dev.varve.mapping;

import dev.varve.model.Rule;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A row that broke rules, with its stated values by property id. */
public record RuleError(int row, @Nullable String key, List<Rule> rules, Map<Integer, @Nullable String> values) {
    /** The most severe action of the broken rules. */
    public Rule.Action action() {
        return rules.stream().map(Rule::action).max(Rule.Action::compareTo).orElseThrow();
    }

    public String description() {
        return rules.stream()
                .map(rule -> rule.name() + " (" + rule.check().strip() + ")")
                .collect(Collectors.joining("; "));
    }
}
