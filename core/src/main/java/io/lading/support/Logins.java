package io.lading.support;

import io.lading.Message;
import io.lading.Option;
import io.lading.Options;
import io.lading.WrongCallException;
import io.lading.internal.options.JobServers;
import io.lading.internal.server.login.Login;
import io.lading.internal.server.login.MisplacedPassword;
import java.util.List;

/** Finds the passwords in URLs and login options, for a program that prints what its user gave. Nothing connects. */
public final class Logins {
    private Logins() {}

    /** Whether a text starts as a server's URL does, and so may hold a password. */
    public static boolean isUrl(String text) {
        return Login.isUrl(text);
    }

    /** A server's URL in a form that is safe to print. */
    public static String withoutPasswords(String url) {
        return Login.withoutPasswords(url);
    }

    /** Whether the account's password is in a server's URL. */
    public static boolean holdsPassword(String url) {
        return Login.holdsPassword(url);
    }

    /** Whether a URL's parameters say anything about TLS. */
    public static boolean choosesTls(String url) {
        return Login.choosesTls(url);
    }

    /** Whether Lading knows a driver option. A value that it cannot work with is a usage error. */
    public static boolean isDriverOption(String name, String value) {
        return Login.takesDriverOption(name, value);
    }

    /** Whether a driver option of this name holds a password. */
    public static boolean isSecretDriverOption(String name) {
        return Login.isSecretOption(name);
    }

    /** Refuses login options that no login could be made of, without reading the files that they name. */
    public static void checkSpelling(Options options) {
        JobServers.checkSpelling(options);
    }

    /** Refuses a server's URL in place of a file or a table, since any later message would print its password. */
    public static void refuseUrls(List<String> names) {
        if (names.stream().anyMatch(Login::isUrl)) {
            throw new WrongCallException(Message.of("A server's URL goes after ", Option.TO, "."));
        }
    }

    /** Refuses an input whose address holds a user or a secret, for the same reason. */
    public static void refuseSecretIn(String input) {
        MisplacedPassword.refuseInFileName(input);
    }
}
