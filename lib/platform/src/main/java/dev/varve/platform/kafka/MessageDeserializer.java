package dev.varve.platform.kafka;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Preconditions;
import dev.varve.model.json.Json;
import dev.varve.protocol.message.Answer;
import dev.varve.protocol.message.JobReport;
import dev.varve.protocol.message.LoadLog;
import dev.varve.protocol.message.Message;
import dev.varve.protocol.message.Order;
import dev.varve.protocol.message.PublishedModel;
import dev.varve.protocol.message.Question;
import dev.varve.protocol.message.Staged;
import dev.varve.protocol.message.Topic;
import java.nio.charset.StandardCharsets;
import org.apache.kafka.common.serialization.Deserializer;

/** Reads a record's JSON as the kind of {@link Message} that its topic carries. It throws if the record is none. */
public final class MessageDeserializer implements Deserializer<Message> {
    @Override
    public Message deserialize(String topic, byte[] value) {
        return read(Topic.named(topic), new String(value, StandardCharsets.UTF_8));
    }

    public static Message read(Topic topic, String json) {
        JsonNode message = Json.read(json, JsonNode.class);
        Preconditions.checkArgument(message.path("format").isInt(), "every message states its format");
        return Json.read(message, typeOn(topic));
    }

    private static Class<? extends Message> typeOn(Topic topic) {
        return switch (topic) {
            case MODELS -> PublishedModel.class;
            case JOBS -> Order.class;
            case JOB_REPORTS -> JobReport.class;
            case STAGED -> Staged.class;
            case LOAD_LOGS -> LoadLog.class;
            case QUESTIONS -> Question.class;
            case ANSWERS -> Answer.Ready.class;
            case STREAM_SHARES, EXPRESSION_REQUESTS, EXPRESSION_RESULTS ->
                throw new IllegalArgumentException(topic.kafkaName() + " carries no JSON");
        };
    }
}
