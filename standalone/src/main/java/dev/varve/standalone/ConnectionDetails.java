package dev.varve.standalone;

import dev.varve.protocol.api.ConsolePass;
import java.time.Instant;

/** What {@code connection.json} holds: how to reach a Varve that is up. */
public record ConnectionDetails(
        String url, String token, String database, String kafka, String kafkaUser, String kafkaPassword) {
    public ConnectionDetails(String url, String token, String database, KafkaLogin kafka) {
        this(url, token, database, kafka.address(), KafkaLogin.USER, kafka.password());
    }

    KafkaLogin kafkaLogin() {
        return new KafkaLogin(kafka, kafkaPassword);
    }

    /**
     * A link that signs a browser in. It holds an expiring pass and not the token, since terminal output is often
     * logged.
     */
    String consoleLink() {
        return url + "/sign-in?pass=" + ConsolePass.LINK.issue(token, Instant.now());
    }

    String databaseWithoutPassword() {
        return database.replaceFirst(":[^:@/]*@", "@");
    }
}
