package dev.varve.model.validation;

import static dev.varve.model.value.BadValue.quote;

import dev.varve.expression.text.Suggestions;
import dev.varve.model.Source;
import dev.varve.model.value.DateFormatSetting;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.charset.Charset;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Checks a source. Messages never quote a connection setting, since a user may have typed a password there. */
final class SourceChecks {
    private static final String HOST = "(?:[A-Za-z0-9._-]{1,253}|\\[[0-9A-Fa-f:.]{2,45}])";
    private static final Pattern HOST_ALONE = Pattern.compile(HOST);
    private static final Pattern BROKER = Pattern.compile(HOST + ":[0-9]{1,5}");
    private static final Pattern SECRET = Pattern.compile("[A-Za-z0-9_][A-Za-z0-9._-]{0,252}");

    /** A user name. It allows no character that could end a part of a JDBC URL or a JAAS entry. */
    private static final Pattern ACCOUNT = Pattern.compile("[\\p{L}\\p{M}\\p{N}_.@$+ -]{1,255}");

    private static final Pattern DATABASE = Pattern.compile("[\\p{L}\\p{M}\\p{N}_.$ -]{1,64}");
    private static final List<String> MECHANISMS = List.of("PLAIN", "SCRAM-SHA-256", "SCRAM-SHA-512");
    private static final String USE_SECRETS =
            "Put the password in a file in the secrets folder, and name that file with password_secret.";

    private SourceChecks() {}

    static void check(Source source, ModelLocation place) {
        NameChecks.check("source name", source.name(), place.at("name"));
        ModelLocation at = place.at(source.keyword());
        Runnable checkOfItsKind = source.match(
                database -> () -> checkDatabase(database, at),
                topics -> () -> checkTopics(topics, at),
                files -> () -> checkFiles(files, at));
        checkOfItsKind.run();
    }

    private static void checkDatabase(Source.Database database, ModelLocation at) {
        if (database.host().contains("@")) {
            at.at("host").refuse("host holds credentials, which must stay out of the model. " + USE_SECRETS);
        } else if (!HOST_ALONE.matcher(database.host()).matches()) {
            at.at("host")
                    .refuse("host must be a host name or an address alone, as in db.example.com, 10.0.0.5 or '[::1]'."
                            + " The port and the database have keys of their own.");
        }
        if (database.port() < 1 || database.port() > 65_535) {
            at.at("port").refuse("port must lie between 1 and 65535.");
        }
        if (!DATABASE.matcher(database.database()).matches()) {
            at.at("database")
                    .refuse(
                            "database must be a name of up to 64 letters, digits, spaces and _ . $ -. Leave out connection options.");
        }
        checkUser(database.user(), at);
        checkSecret(database.passwordSecret(), "password_secret", at);
        checkTls(database.tls(), at.at("tls"));
        checkTimezone(database, at);
    }

    private static void checkTopics(Source.Topics topics, ModelLocation at) {
        String bootstrap = topics.bootstrap();
        Source.Topics.Registry registry = topics.schemaRegistry();
        if (bootstrap == null) {
            String remedy = " is for another cluster than Varve's own. Add its bootstrap, or remove it.";
            if (topics.sasl() != null) {
                at.at("sasl").refuse("sasl" + remedy);
            }
            // Without bootstrap, tls still has a use if the schema registry is reached over https.
            if (topics.tls() != null && (registry == null || !registry.url().startsWith("https:"))) {
                at.at("tls").refuse("tls" + remedy);
            }
        } else if (bootstrap.contains("@")) {
            at.at("bootstrap")
                    .refuse("bootstrap holds credentials, which must stay out of the model. " + USE_SECRETS
                            + " It goes under sasl.");
        } else if (!Pattern.compile(",").splitAsStream(bootstrap).allMatch(BROKER.asMatchPredicate())) {
            at.at("bootstrap").refuse("bootstrap must be brokers as host:port, as in kafka-1:9092,kafka-2:9092.");
        }
        checkTls(topics.tls(), at.at("tls"));
        checkTimezone(topics, at);
        Source.Topics.Sasl sasl = topics.sasl();
        if (sasl != null) {
            if (!MECHANISMS.contains(sasl.mechanism())) {
                at.at("sasl").at("mechanism").refuse("mechanism must be one of " + String.join(", ", MECHANISMS) + ".");
            }
            checkUser(sasl.user(), at.at("sasl"));
            checkSecret(sasl.passwordSecret(), "password_secret", at.at("sasl"));
        }
        if (registry != null) {
            checkRegistry(registry, at.at("schema_registry"));
        }
    }

    private static void checkRegistry(Source.Topics.Registry registry, ModelLocation at) {
        if (registry.url().contains("@")) {
            at.at("url")
                    .refuse("the registry's URL holds credentials, which must stay out of the model. " + USE_SECRETS
                            + " Write schema_registry as {url, user, password_secret}.");
        } else if (!isWebAddress(registry.url())) {
            at.at("url").refuse("the registry's URL must be like https://registry.example.com:8081, without a query.");
        }
        if ((registry.user() == null) != (registry.passwordSecret() == null)) {
            at.refuse("a registry's user and password_secret go together. Give both, or neither.");
        }
        checkUser(registry.user(), at);
        checkSecret(registry.passwordSecret(), "password_secret", at);
    }

    private static boolean isWebAddress(String url) {
        try {
            URI uri = new URI(url);
            return ("http".equals(uri.getScheme()) || "https".equals(uri.getScheme()))
                    && uri.getHost() != null
                    && uri.getRawQuery() == null
                    && uri.getRawFragment() == null;
        } catch (URISyntaxException e) {
            return false;
        }
    }

    private static void checkUser(@Nullable String user, ModelLocation at) {
        if (user != null && !ACCOUNT.matcher(user).matches()) {
            at.at("user")
                    .refuse(
                            "user must be a name of letters, digits, spaces and _ . @ $ + -. Leave out passwords and options.");
        }
    }

    private static void checkSecret(@Nullable String name, String key, ModelLocation at) {
        if (name != null && !SECRET.matcher(name).matches()) {
            at.at(key)
                    .refuse(key + " must be the name of a file in the secrets folder, not a path or the secret itself."
                            + " Use letters, digits, '.', '_' and '-'.");
        }
    }

    private static void checkTls(Source.@Nullable Tls tls, ModelLocation at) {
        if (tls == null) {
            return;
        }
        checkSecret(tls.caSecret(), "ca_secret", at);
        checkSecret(tls.certificateSecret(), "certificate_secret", at);
        checkSecret(tls.keySecret(), "key_secret", at);
        if ((tls.certificateSecret() == null) != (tls.keySecret() == null)) {
            at.refuse("certificate_secret and key_secret go together. Give both, or neither.");
        }
    }

    private static void checkTimezone(Source source, ModelLocation at) {
        String timezone = source.timezone();
        if (timezone == null) {
            return;
        }
        try {
            source.zone();
        } catch (DateTimeException e) {
            at.at("timezone")
                    .refuse("there is no time zone " + quote(timezone) + "."
                            + Suggestions.didYouMean(
                                    timezone,
                                    ZoneId.getAvailableZoneIds().stream()
                                            .sorted()
                                            .toList())
                            + " Use a name such as Europe/Oslo, or an offset such as '+02:00'.");
        }
    }

    private static void checkFiles(Source.Files files, ModelLocation at) {
        checkTimezone(files, at);
        String delimiter = files.delimiter();
        if (delimiter != null && (delimiter.length() != 1 || "\"\r\n".contains(delimiter))) {
            at.at("delimiter")
                    .refuse("the delimiter " + quote(delimiter)
                            + " must be one character other than a quote or a line break, as in \";\" or \"\\t\".");
        }
        String decimal = files.decimal();
        if (decimal != null && !decimal.equals(".") && !decimal.equals(",")) {
            at.at("decimal")
                    .refuse("decimal is the mark before a number's fraction: \".\" or \",\", not " + quote(decimal)
                            + ".");
        }
        String dateFormat = files.dateFormat();
        if (dateFormat != null && !new DateFormatSetting(dateFormat).isValid()) {
            at.at("date_format")
                    .refuse("the date_format " + quote(dateFormat) + " must give a whole date, as in \"%d/%m/%Y\"."
                            + " It may use " + DateFormatSetting.DIRECTIVES + ".");
        }
        String encoding = files.encoding();
        if (encoding != null) {
            try {
                Charset.forName(encoding);
            } catch (IllegalArgumentException e) {
                at.at("encoding")
                        .refuse("there is no encoding " + quote(encoding)
                                + ". Use a name such as windows-1252, iso-8859-1 or utf-16le.");
            }
        }
    }
}
