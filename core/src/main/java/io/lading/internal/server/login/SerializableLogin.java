package io.lading.internal.server.login;

import io.lading.internal.job.ServerAddress;
import java.io.Serializable;
import java.sql.Connection;
import java.util.List;

/** A login that can travel to another JVM. It holds the password; certificates are read where it is used. */
public final class SerializableLogin implements ServerAddress, Serializable {
    private static final long serialVersionUID = 1L;

    private final String host;
    private final String database;
    private final MergedLoginSettings sources;
    private final boolean onThisMachine;

    SerializableLogin(String host, String database, MergedLoginSettings sources, boolean onThisMachine) {
        this.host = host;
        this.database = database;
        this.sources = sources;
        this.onThisMachine = onThisMachine;
    }

    Connector connector() {
        return new Connector(host, database, sources, onThisMachine);
    }

    @Override
    public String name() {
        return connector().name();
    }

    @Override
    public List<String> initSql() {
        return sources.initSql();
    }

    @Override
    public Connection connect(boolean localInfile) {
        return connector().connect(localInfile);
    }
}
