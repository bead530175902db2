package dev.varve.standalone;

import dev.varve.platform.kafka.SaslLogin;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** How a client reaches the embedded broker, whose one user logs in with SASL's PLAIN. */
public record KafkaLogin(String address, String password) {
    static final String USER = "varve";

    Map<String, String> javaSettings() {
        return with(Map.of("sasl.jaas.config", SaslLogin.entry("PLAIN", USER, password)));
    }

    /** kcat and the other clients that are built on librdkafka know no JAAS. */
    Map<String, String> kcatSettings() {
        return with(Map.of("sasl.username", USER, "sasl.password", password));
    }

    private Map<String, String> with(Map<String, String> login) {
        Map<String, String> settings = new TreeMap<>(login);
        settings.put("bootstrap.servers", address);
        settings.put("security.protocol", "SASL_PLAINTEXT");
        settings.put("sasl.mechanism", "PLAIN");
        return settings;
    }

    /** The text of a settings file. */
    static String lines(Map<String, String> settings) {
        return settings.entrySet().stream()
                .map(setting -> setting.getKey() + "=" + setting.getValue() + "\n")
                .collect(Collectors.joining());
    }
}
