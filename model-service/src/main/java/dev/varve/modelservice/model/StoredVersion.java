package dev.varve.modelservice.model;

import dev.varve.model.Model;
import dev.varve.model.json.Json;

/**
 * A row of {@code model.version}. A failed version stays, so that neither its number nor its ids are used again.
 *
 * @param document the model as JSON
 */
public record StoredVersion(State state, String document, String createdBy) {
    public enum State {
        /** Its migration is under way. At most one version is in this state. */
        PROPOSED,
        /** A later apply went first while this one waited. It is proposed again once that apply has ended. */
        OVERTAKEN,
        APPLIED,
        FAILED
    }

    public Model model() {
        return Json.read(document, Model.class);
    }
}
