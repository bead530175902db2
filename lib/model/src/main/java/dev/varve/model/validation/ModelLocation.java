package dev.varve.model.validation;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * The place in the model that is being checked. {@link #at} steps into a key or a list item, and {@link #refuse} and
 * {@link #warn} add a finding for the place. All locations of one validation share the list of findings.
 */
record ModelLocation(List<String> path, List<Finding> findings) {
    ModelLocation at(String key) {
        List<String> longer = new ArrayList<>(path);
        longer.add(key);
        return new ModelLocation(List.copyOf(longer), findings);
    }

    ModelLocation at(String list, int index) {
        return at(list).at(Integer.toString(index));
    }

    void refuse(String message) {
        findings.add(new Finding(path, message, false));
    }

    /** Whether this place, or one within it, has been refused. */
    boolean hasProblem() {
        return findings.stream()
                .anyMatch(finding -> !finding.warning() && Collections.indexOfSubList(finding.path(), path) == 0);
    }

    void warn(String message) {
        findings.add(new Finding(path, message, true));
    }
}
