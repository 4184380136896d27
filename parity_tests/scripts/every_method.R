# Each family of caret's methods, with the arguments that scripts pass. The data is synthetic.
library(caret)

set.seed(11)
n <- 80
soil <- data.frame(depth = runif(n, 1, 20), blows = rpois(n, 12), water = runif(n, 10, 60), kind = gl(2, 1, n, c("silt", "clay")))
soil$strength <- 20 + 4 * soil$blows + soil$depth + 9 * (soil$kind == "clay") + rnorm(n, sd = 5)
trust <- runif(n)
control <- trainControl("cv", 3)
tune <- function(method, ...) {
  fit <- train(strength ~ ., soil, method = method, trControl = control, tuneLength = 2, ...)
  predict(fit, soil[1:9, ])
  varImp(fit)
}

for (method in c("knn", "pls", "pcr", "glmnet", "ridge", "lasso", "enet", "cubist", "rpart2")) tune(method)
tune("glm", family = Gamma(link = "log"))
tune("rpart", control = rpart::rpart.control(minsplit = 5))
tune("treebag", nbagg = 4)
tune("parRF", ntree = 10, importance = TRUE)
tune("nnet", linout = TRUE, trace = FALSE, maxit = 20, MaxNWts = 500, preProc = c("center", "scale"))
tune("avNNet", linout = TRUE, trace = FALSE, maxit = 10, repeats = 2)
one <- data.frame(nrounds = 10, max_depth = 2, eta = 0.3, gamma = 0, colsample_bytree = 0.8, min_child_weight = 1, subsample = 0.7)
tune("xgbTree", tuneGrid = one, verbosity = 0, nthread = 1)
tune("xgbLinear", tuneGrid = data.frame(nrounds = 5, lambda = 0.1, alpha = 0, eta = 0.3), nthread = 1)

train(strength ~ ., soil, method = "gbm", weights = trust, verbose = FALSE, trControl = trainControl("boot632", 2))
predict(lm(strength ~ ., soil, weights = trust), soil)
varImp(train(soil[1:3], soil$strength, "rf", ntree = 20, trControl = trainControl("oob")), scale = FALSE)
createTimeSlices(1:9, 4, horizon = 2)
train(strength ~ ., soil, method = "lm", trControl = trainControl("timeslice", initialWindow = 60, horizon = 10, skip = 4))

soil$water[c(2, 30)] <- NA
fit <- train(strength ~ ., soil, method = "lm", preProcess = "medianImpute", na.action = na.pass, trControl = control)
predict(fit, soil)
predict(fit, soil, na.action = na.pass)
