FROM maven:3.9.11-eclipse-temurin-21 AS build
COPY . /src
RUN cd /src && mvn -B -q -Dquick -Dmaven.test.skip -pl app -am package \
 && mkdir /plugins && tar -xzf app/target/shardwatch-connect-plugins.tar.gz -C /plugins \
 && tar -xzf app/target/shardwatch-dist.tar.gz -C /opt

# A Connect worker with both plugins. The base image runs as a user of its own.
FROM apache/kafka:4.2.0 AS connect
COPY --from=build /plugins /opt/plugins

FROM eclipse-temurin:21.0.8_9-jre-noble AS shardwatch
COPY --from=build /opt/shardwatch /opt/shardwatch
RUN install -d -o 10001 -g 10001 -m 700 /data
USER 10001:10001
ENV SHARDWATCH_DATA_DIR=/data SHARDWATCH_BIND=0.0.0.0
VOLUME /data
EXPOSE 9464
ENTRYPOINT ["/opt/shardwatch/bin/shardwatch"]
