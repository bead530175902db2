package dev.varve.modelservice.workers;

import dev.varve.model.json.Json;
import dev.varve.modelservice.database.ModelDatabase;
import dev.varve.protocol.message.Answer;
import jakarta.inject.Singleton;
import java.util.Optional;

/** The answers of import workers. They may quote users' values, so Kafka only says that one is ready here. */
@Singleton
class AnswerStore {
    private final ModelDatabase database;

    AnswerStore(ModelDatabase database) {
        this.database = database;
    }

    Optional<Answer> find(String question) {
        return database.findOne("SELECT payload FROM stg.answers WHERE question = ?", String.class, question)
                .map(payload -> Json.read(payload, Answer.class));
    }
}
