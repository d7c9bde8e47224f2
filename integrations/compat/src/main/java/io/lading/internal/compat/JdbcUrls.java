package io.lading.internal.compat;

import io.lading.RefusedException;
import io.lading.WrongCallException;
import io.lading.support.Logins;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.LinkedHashMap;
import java.util.Map;

/** Makes a server's URL from the parts that a tool keeps, and takes one apart. */
public final class JdbcUrls {
    private JdbcUrls() {}

    /** The port and the database may be empty. */
    public static String url(String host, String port, String database) {
        if (!host.matches("[\\w.:\\[\\]-]+") || !port.matches("\\d{0,5}")) {
            throw new RefusedException("The pipeline's connection needs one host's name and a port's number.");
        }
        return "mysql://" + (host.matches("[^\\[].*:.*:.*|::.*") ? "[" + host + "]" : host)
                + (port.isEmpty() ? "" : ":" + port) + "/" + encode(database);
    }

    /** The same server and parameters, with another database. */
    public static String withDatabase(String url, String database) {
        String[] addressAndQuery = url.split("\\?", 2);
        String address = addressAndQuery[0];
        int slash = address.indexOf('/', Math.max(address.indexOf("//") + 2, address.lastIndexOf('@')));
        return (slash < 0 ? address : address.substring(0, slash)) + "/" + encode(database)
                + (addressAndQuery.length == 2 ? "?" + addressAndQuery[1] : "");
    }

    /** The parameters of a JDBC URL. */
    public static Map<String, String> parameters(String url) {
        String[] addressAndQuery = url.strip().split("\\?", 2);
        Map<String, String> parameters = new LinkedHashMap<>();
        for (String parameter : addressAndQuery.length == 1 ? new String[0] : addressAndQuery[1].split("&", -1)) {
            String[] nameAndValue = parameter.split("=", 2);
            if (nameAndValue.length == 1
                    && !parameter.isEmpty()
                    && parameters.keySet().stream().anyMatch(Logins::isSecretDriverOption)) {
                throw new WrongCallException("A parameter that follows the password in the URL has no value."
                        + " Remove it, or write %26 for an & in the password.");
            }
            if (!parameter.isEmpty()) {
                parameters.put(nameAndValue[0], nameAndValue.length == 1 ? "" : decode(nameAndValue[1]));
            }
        }
        return parameters;
    }

    static String decode(String text) {
        try {
            return URLDecoder.decode(text.replace("+", "%2B"), StandardCharsets.UTF_8);
        } catch (IllegalArgumentException notEscaped) {
            return text;
        }
    }

    private static String encode(String name) {
        return URLEncoder.encode(name, StandardCharsets.UTF_8).replace("+", "%20");
    }
}
