package dev.varve.model.validation;

import static dev.varve.model.value.BadValue.quote;

import dev.varve.expression.text.Suggestions;
import dev.varve.model.Source;
import dev.varve.model.value.DateFormatSetting;
import java.nio.charset.Charset;
import java.time.DateTimeException;
import java.time.ZoneId;

/** Checks a source. Messages never quote a connection setting, since a user may have typed a password there. */
final class SourceChecks {
    private SourceChecks() {}

    static void check(Source source, ModelLocation place) {
        NameChecks.check("source name", source.name(), place.at("name"));
        ModelLocation at = place.at(source.keyword());
        Runnable checkOfItsKind = source.match(
                database -> () -> checkDatabase(database, at),
                topics -> () -> checkTopics(topics, at),
                files -> () -> checkFiles(files, at),
                entities -> () -> {});
        checkOfItsKind.run();
    }

    private static void checkDatabase(Source.Database database, ModelLocation at) {
        ConnectionChecks.checkServer(database.host(), database.port(), at);
        ConnectionChecks.checkDatabase(database.database(), at);
        ConnectionChecks.checkUser(database.user(), at);
        ConnectionChecks.checkSecret(database.passwordSecret(), "password_secret", at);
        ConnectionChecks.checkTls(database.tls(), at.at("tls"));
        checkTimezone(database, at);
    }

    private static void checkTopics(Source.Topics topics, ModelLocation at) {
        Source.Topics.Registry registry = topics.schemaRegistry();
        ConnectionChecks.checkCluster(topics.bootstrap(), topics.sasl(), at);
        // Without bootstrap, tls still has a use if the schema registry is reached over https.
        if (topics.bootstrap() == null
                && topics.tls() != null
                && (registry == null || !registry.url().startsWith("https:"))) {
            ConnectionChecks.refuseOnOwnCluster("tls", at);
        }
        ConnectionChecks.checkTls(topics.tls(), at.at("tls"));
        checkTimezone(topics, at);
        if (registry != null) {
            checkRegistry(registry, at.at("schema_registry"));
        }
    }

    private static void checkRegistry(Source.Topics.Registry registry, ModelLocation at) {
        if (registry.url().contains("@")) {
            at.at("url")
                    .refuse("the registry's URL holds credentials, which must stay out of the model. "
                            + ConnectionChecks.USE_SECRETS + " Write schema_registry as {url, user, password_secret}.");
        } else if (!ConnectionChecks.isWebAddress(registry.url())) {
            at.at("url").refuse("the registry's URL must be like https://registry.example.com:8081, without a query.");
        }
        if ((registry.user() == null) != (registry.passwordSecret() == null)) {
            at.refuse("a registry's user and password_secret go together. Give both, or neither.");
        }
        ConnectionChecks.checkUser(registry.user(), at);
        ConnectionChecks.checkSecret(registry.passwordSecret(), "password_secret", at);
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
