package dev.varve.platform.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import org.apache.kafka.clients.admin.NewTopic;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OwnClusterTest {
    @ParameterizedTest
    @CsvSource({"1, 1", "2, 1", "3, 2", "5, 2"})
    void aMessageIsOnTwoBrokersWhereAThirdCanBeDown(short replicas, String inSync) {
        NewTopic topic = new OwnCluster.TopicSpec("varve.models", 1, null).with(replicas);

        assertThat(topic.replicationFactor()).isEqualTo(replicas);
        assertThat(topic.configs()).containsEntry("min.insync.replicas", inSync);
    }
}
