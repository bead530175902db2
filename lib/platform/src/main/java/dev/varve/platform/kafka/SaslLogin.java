package dev.varve.platform.kafka;

import dev.varve.model.error.Refusal;
import io.smallrye.config.ConfigSourceContext;
import io.smallrye.config.ConfigSourceFactory;
import io.smallrye.config.PropertiesConfigSource;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.security.plain.PlainLoginModule;
import org.apache.kafka.common.security.scram.ScramLoginModule;
import org.eclipse.microprofile.config.spi.ConfigSource;

/** Makes the SASL login for Varve's own cluster from a user and a password, so that a secret needn't hold JAAS. */
public final class SaslLogin implements ConfigSourceFactory {
    @Override
    public List<ConfigSource> getConfigSources(ConfigSourceContext context) {
        String user = context.getValue("varve.kafka.user").getValue();
        if (user == null || user.isEmpty()) {
            return List.of();
        }
        String mechanism = context.getValue("kafka.sasl.mechanism").getValue();
        String password = context.getValue("varve.kafka.password").getValue();
        if (mechanism == null || password == null) {
            throw new Refusal("VARVE_KAFKA_USER is set, so set VARVE_KAFKA_PASSWORD and KAFKA_SASL_MECHANISM too.");
        }
        Map<String, String> login = Map.of("kafka.sasl.jaas.config", entry(mechanism, user, password));
        return List.of(new PropertiesConfigSource(login, "Kafka login", ConfigSource.DEFAULT_ORDINAL));
    }

    /** A value for {@code sasl.jaas.config}. */
    public static String entry(String mechanism, String user, String password) {
        Class<?> module = switch (mechanism) {
            case "PLAIN" -> PlainLoginModule.class;
            case "SCRAM-SHA-256", "SCRAM-SHA-512" -> ScramLoginModule.class;
            default -> throw new Refusal("The SASL mechanism must be PLAIN, SCRAM-SHA-256 or SCRAM-SHA-512.");
        };
        return module.getName() + " required username=" + quote(user) + " password=" + quote(password) + ";";
    }

    /** In JAAS a quote or a line break would end the value, and what follows would be read as options. */
    private static String quote(String value) {
        return '"'
                + value.replace("\\", "\\\\")
                        .replace("\"", "\\\"")
                        .replace("\n", "\\n")
                        .replace("\r", "\\r")
                + '"';
    }
}
