folds <- createFolds(y, k = 3, returnTrain = TRUE)
fold_of_row <- createFolds(y, 4, FALSE)
repeated <- createMultiFolds(y, 2, 2)
boots <- createResample(y, 2, list = FALSE)
listed <- createDataPartition(y, p = 0.6)[[1]]
slices <- createTimeSlices(1:9, 5, 2)$test
control <- trainControl("cv", 3, repeats = 2, index = folds, savePred = "final", verboseIter = FALSE)

line <- train(Cu ~ ., holed, "lm", na.action = na.omit, trControl = trainControl("cv", 3))
fewer <- predict(line, holed)
slopes <- coef(line$finalModel)
inner <- line$finalModel$residuals
share <- summary(line)$r.squared
forest <- train(
  x, y, preProc = c("center", "scale"), ntree = 10, trControl = control,
  tuneGrid = expand.grid(.mtry = 1:2)
)
best <- forest$bestTune$mtry
again <- predict(randomForest::randomForest(x, y, mtry = forest$bestTune$mtry, ntree = 5), new)
results <- forest$results
by_fold <- forest$resample[order(forest$resample$Resample), ]$RMSE
held <- sort(forest$pred$rowIndex)
performance <- getTrainPerf(forest)
on_training <- predict(forest)
left <- residuals(forest)
used <- forest$control$index
tree <- train(
  Cu ~ ., known, method = "rpart", control = rpart::rpart.control(minsplit = 6), tuneLength = 4,
  trControl = trainControl(index = createFolds(y, 3, returnTrain = TRUE), selectionFunction = "oneSE")
)
by_tree <- predict(tree, new)
left_by_tree <- residuals(tree)
after_tree <- runif(1)

relative <- function(data, lev = NULL, model = NULL) c(Share = mean(abs(data$pred / data$obs - 1)))
by_share <- train(
  Cu ~ ., known, "knn", metric = "Share", maximize = FALSE,
  trControl = trainControl("cv", 3, summaryFunction = relative)
)$results

fits <- list()
for (method in c("lm", "earth", "treebag", "glmnet", "rpart", "knn", "pls")) {
  fits[[method]] <- train(Cu ~ ., known, method = method, trControl = control, tuneLength = 2)
}
compared <- resamples(fits)
values <- compared$values
related <- modelCor(compared)
orders <- lapply(fits, function(fit) varImp(fit)$importance)
misfits <- lapply(fits[1:6], function(fit) as.numeric(residuals(fit)))
print(summary(compared))
print(summary(diff(compared)))

steps <- preProcess(known, method = c("BoxCox", "scale"))
prepared <- predict(steps, new)
coded <- predict(dummyVars(Cu ~ ., soil, fullRank = TRUE), newdata = new)
related_inputs <- cor(x)
diag(related_inputs) <- 1:3
down <- diag(related_inputs)
grid <- expand.grid(a = 1:2, b = c("z", "y"), c.d = TRUE)
x$flat <- 1
x$twice <- 2 * x$depth
flat <- nearZeroVar(x)
variety <- nearZeroVar(x, saveMetrics = TRUE)
close <- findCorrelation(cor(x[, -flat] + soil$blows[1:nrow(x)]), 0.8, names = TRUE)
dependent <- findLinearCombos(x)$remove

members <- caretEnsemble::caretList(
  Cu ~ ., data = known, methodList = "lm",
  tuneList = list(forest = caretEnsemble::caretModelSpec("rf", ntree = 10, tuneLength = 1))
)
by_member <- predict(members, new)
by_mean <- predict(caretEnsemble::caretEnsemble(members), new)
by_stack <- predict(caretEnsemble::caretStack(members, method = "lm"), new)
afterwards <- runif(1)
