package dev.varve.modelservice.model;

import dev.varve.model.error.Refusal;
import dev.varve.protocol.api.Job;
import dev.varve.protocol.message.JobState;

/** Another change of the model is under way. The same request can be sent again. */
public final class Busy extends Refusal {
    private static final long serialVersionUID = 1L;

    Busy(Job job) {
        super("waiting for job " + job.id() + ", which is changing the model"
                + (job.state() == JobState.WAITING
                        ? " and is held up (" + job.detail() + "). `varve cancel " + job.id() + "` ends it."
                        : ""));
    }
}
