package dev.varve.protocol.message;

import static org.assertj.core.api.Assertions.assertThat;

import dev.varve.model.json.Json;
import java.util.List;
import org.junit.jupiter.api.Test;

class QueryTest {
    @Test
    void aQueryKnowsTheTypeOfItsAnswerAndDoesNotSendIt() {
        assertThat(new Query.TopicEnds(List.of(1)).answerType()).isEqualTo(Query.Ends.class);
        assertThat(new Query.ReviewColumns().answerType()).isEqualTo(Integer.class);
        assertThat(Json.write(new Query.TopicEnds(List.of(1)))).isEqualTo("{\"kind\":\"TopicEnds\",\"imports\":[1]}");
    }
}
