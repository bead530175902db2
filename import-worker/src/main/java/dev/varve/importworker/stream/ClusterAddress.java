package dev.varve.importworker.stream;

import dev.varve.core.Refusal;
import dev.varve.core.model.Source;
import dev.varve.importworker.intake.Feed;
import dev.varve.importworker.model.Secrets;
import dev.varve.platform.kafka.OwnCluster;
import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.clients.CommonClientConfigs;
import org.apache.kafka.common.config.SaslConfigs;
import org.apache.kafka.common.config.SslConfigs;
import org.apache.kafka.common.security.plain.PlainLoginModule;
import org.apache.kafka.common.security.scram.ScramLoginModule;
import org.jspecify.annotations.Nullable;

/** How a Kafka cluster is reached. Without {@code bootstrap} it is Varve's own. */
record ClusterAddress(@Nullable String bootstrap, Source.@Nullable Tls tls, Source.Topics.@Nullable Sasl sasl) {

    static ClusterAddress of(Feed feed) {
        return new ClusterAddress(
                feed.source().bootstrap(), feed.source().tls(), feed.source().sasl());
    }

    String title() {
        return bootstrap == null ? "Varve's own Kafka cluster" : "the Kafka cluster at " + bootstrap;
    }

    /** A client's settings, with the secrets as they are now. The model supplies values, never a setting's name. */
    Map<String, Object> settings(OwnCluster own, Secrets secrets) {
        if (bootstrap == null) {
            return own.connection();
        }
        Map<String, Object> settings = new HashMap<>();
        settings.put(CommonClientConfigs.BOOTSTRAP_SERVERS_CONFIG, bootstrap);
        settings.put(CommonClientConfigs.RECONNECT_BACKOFF_MS_CONFIG, 1000);
        settings.put(
                CommonClientConfigs.SECURITY_PROTOCOL_CONFIG,
                (sasl == null ? "" : "SASL_") + (tls == null ? "PLAINTEXT" : "SSL"));
        if (tls != null && tls.caSecret() != null) {
            settings.put(SslConfigs.SSL_TRUSTSTORE_TYPE_CONFIG, "PEM");
            settings.put(SslConfigs.SSL_TRUSTSTORE_CERTIFICATES_CONFIG, secrets.read(tls.caSecret()));
        }
        if (tls != null && tls.certificateSecret() != null && tls.keySecret() != null) {
            settings.put(SslConfigs.SSL_KEYSTORE_TYPE_CONFIG, "PEM");
            settings.put(SslConfigs.SSL_KEYSTORE_CERTIFICATE_CHAIN_CONFIG, secrets.read(tls.certificateSecret()));
            settings.put(SslConfigs.SSL_KEYSTORE_KEY_CONFIG, secrets.read(tls.keySecret()));
        }
        if (sasl != null) {
            settings.put(SaslConfigs.SASL_MECHANISM, sasl.mechanism());
            settings.put(SaslConfigs.SASL_JAAS_CONFIG, login(sasl, secrets.read(sasl.passwordSecret())));
        }
        return settings;
    }

    static String login(Source.Topics.Sasl sasl, String password) {
        Class<?> module = switch (sasl.mechanism()) {
            case "PLAIN" -> PlainLoginModule.class;
            case "SCRAM-SHA-256", "SCRAM-SHA-512" -> ScramLoginModule.class;
            default -> throw new Refusal("The SASL mechanism must be PLAIN, SCRAM-SHA-256 or SCRAM-SHA-512.");
        };
        return module.getName() + " required username=" + quote(sasl.user()) + " password=" + quote(password) + ";";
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
