# Every call that can be replayed, in the ways that scripts make them. The data is synthetic.
library(caret)
library(randomForest)
library(gbm)
library(earth)
library(kernlab)

set.seed(3)
n <- 90
soil <- data.frame(
  depth = runif(n, 1, 20), `blow count` = rpois(n, 12), wet = runif(n) > 0.5,
  kind = factor(sample(c("silt", "clay", "sand"), n, TRUE), c("silt", "clay", "sand")), check.names = FALSE
)
soil$strength <- 4 * soil$`blow count` + soil$depth + 9 * (soil$kind == "clay") + rnorm(n, sd = 5)
plain <- data.frame(depth = soil$depth, blows = soil$`blow count`, kind = soil$kind, strength = soil$strength)
x <- plain[1:2]

rows <- createDataPartition(soil$strength, p = 0.8, list = FALSE)
createDataPartition(soil$kind, 2)
createFolds(soil$strength, k = 4)
createFolds(soil$strength, 5, list = FALSE)
createMultiFolds(soil$strength, 3, 2)
createResample(soil$strength, 3, list = FALSE)
groupKFold(soil$kind, 2)

line <- lm(log(strength) ~ `blow count` * kind + poly(depth, 2) + wet, soil, subset = depth > 2)
predict(line, soil[-rows, ])
predict(line)
lm(soil$strength ~ soil$depth - 1)
update(line, . ~ . - wet)
gappy <- transform(plain, depth = replace(depth, c(3, 8), NA))
padded <- lm(strength ~ ., gappy, na.action = na.exclude)
predict(padded)
predict(padded, gappy)

forest <- randomForest(strength ~ ., plain[rows, ], ntree = 30, imp = TRUE)
predict(forest, gappy)
predict(forest)
predict(randomForest(x, plain$strength[sample(n)], ntree = 20, nodesize = 8), x)

boosted <- gbm(strength ~ ., data = gappy, n.trees = 40, interaction.depth = 2)
predict(boosted, gappy, n.trees = c(10, 40))
predict(gbm.fit(x, plain$strength, distribution = "gaussian", n.trees = 20, verbose = FALSE), x, 20)

splines <- earth(strength ~ ., data = plain, degree = 2)
predict(splines, plain[-rows, ])
predict(earth(as.matrix(x), plain$strength))

machine <- ksvm(strength ~ ., data = plain[rows, ], C = 2)
predict(machine, plain[-rows, ])
predict(ksvm(as.matrix(x), plain$strength, kernel = "polydot", kpar = list(degree = 2)), as.matrix(x))

control <- trainControl("cv", 3, savePredictions = TRUE, selectionFunction = tolerance)
tune <- function(method, ...) {
  train(strength ~ ., data = plain[rows, ], method = method, trControl = control, ...)
}
for (method in c("lm", "earth", "svmRadial")) {
  fit <- tune(method, tuneLength = 2)
  predicted <- predict(fit, plain[-rows, ])
}
postResample(predicted, plain$strength[-rows])
RMSE(predict(fit), plain$strength[rows])
R2(predicted, plain$strength[-rows])

fit <- caret::train(x, plain$strength, "rf",
  ntree = 10, preProc = c("center", "scale"), tuneGrid = data.frame(.mtry = sample(2, 1)),
  trControl = trainControl("cv", index = createFolds(plain$strength, 3, returnTrain = TRUE))
)
predict(fit$finalModel, x)
fit <- train(strength ~ ., gappy, "gbm", na.action = na.omit, verbose = FALSE, trControl = trainControl(number = 2))
predict.train(fit, gappy)
lapply(split(plain, plain$kind), function(part) stats::lm(strength ~ depth, part))
print(ggplot(plain, aes(depth, strength)) + geom_smooth(method = lm))
cat("stream:", runif(1), "\n")
