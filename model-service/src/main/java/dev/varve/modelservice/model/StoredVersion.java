package dev.varve.modelservice.model;

import dev.varve.model.Model;
import dev.varve.model.json.Json;
import jakarta.persistence.Entity;
import jakarta.persistence.EnumType;
import jakarta.persistence.Enumerated;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import org.hibernate.annotations.DynamicUpdate;

/** A model version. A failed one stays, so that neither its number nor its ids are used again. */
@Entity
@DynamicUpdate
@Table(schema = "model", name = "version")
public class StoredVersion {
    public enum State {
        PROPOSED,
        /** A later apply went first, since this one waited. It is proposed again once that has ended. */
        OVERTAKEN,
        APPLIED,
        FAILED
    }

    @Id
    private int number;

    @Enumerated(EnumType.STRING)
    State state = State.PROPOSED;

    long job;
    int lastId;
    private String document = "";

    private String createdBy = "";

    protected StoredVersion() {}

    public StoredVersion(Model proposed, long job, String createdBy) {
        this.number = proposed.version();
        this.job = job;
        this.createdBy = createdBy;
        this.lastId = proposed.lastId();
        this.document = Json.write(proposed);
    }

    public Model model() {
        return Json.read(document, Model.class);
    }

    public State state() {
        return state;
    }

    public String createdBy() {
        return createdBy;
    }

    public void settle(State outcome) {
        state = outcome;
    }
}
