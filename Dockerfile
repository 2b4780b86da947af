# The image of one app. scripts/images builds them all, and says which jar this is.
FROM eclipse-temurin:17-jre

ARG JAR
COPY ${JAR} /opt/landfall/app.jar

# Mount a home here to give the app its named connections.
ENV LANDFALL_HOME=/var/lib/landfall

# A number, so that Kubernetes can tell that it is not root.
USER 10001:10001
ENTRYPOINT ["java", "-XX:MaxRAMPercentage=60", "-jar", "/opt/landfall/app.jar"]
