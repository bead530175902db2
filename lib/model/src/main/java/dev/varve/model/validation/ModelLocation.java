package dev.varve.model.validation;

import java.util.ArrayList;
import java.util.List;

/** A part of the model that is being checked, and the list that its findings go to. */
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

    void warn(String message) {
        findings.add(new Finding(path, message, true));
    }
}
